# N-queens, with a Boolean for each square
#
# Place n queens on a board of n by n so that no two share a row, a column or a diagonal.

param n = 8
require n >= 1 else "a board needs at least one square"
let Line = 1..n

var q[Line, Line]: bool

constraint row: forall(r in Line) sum(c in Line) q[r, c] == 1
constraint column: forall(c in Line) sum(r in Line) q[r, c] == 1
constraint diagonal: forall(k in 1 - n..n - 1) sum(r, c in Line where r - c == k) q[r, c] <= 1
constraint antidiagonal: forall(k in 2..2 * n) sum(r, c in Line where r + c == k) q[r, c] <= 1

symmetry mirror(r, c in Line): q[r, c] -> q[r, n + 1 - c]
symmetry transpose(r, c in Line): q[r, c] -> q[c, r]
draw(r, c in Line): queen if q[r, c]
