# N-queens on a torus
#
# Place n queens so that no two share a row, a column or a diagonal, where a diagonal that leaves
# the board comes back on the other side. There is a solution unless 2 or 3 divides n.

param n = 7
require n >= 1 else "a board needs at least one square"
let Line = 1..n

var q[Line, Line]: bool

constraint row: forall(r in Line) sum(c in Line) q[r, c] == 1
constraint column: forall(c in Line) sum(r in Line) q[r, c] == 1
constraint diagonal: forall(k in 0..n - 1) sum(r, c in Line where (r - c) mod n == k) q[r, c] == 1
constraint antidiagonal: forall(k in 0..n - 1) sum(r, c in Line where (r + c) mod n == k) q[r, c] == 1

symmetry mirror(r, c in Line): q[r, c] -> q[r, n + 1 - c]
symmetry transpose(r, c in Line): q[r, c] -> q[c, r]
draw(r, c in Line): queen if q[r, c]
