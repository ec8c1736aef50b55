# N-queens that also move as knights
#
# Place n queens so that no two share a row, a column or a diagonal, or are a knight's move apart.

param n = 10
require n >= 1 else "a board needs at least one square"
let Line = 1..n
let Leaps = {(1, -2), (1, 2), (2, -1), (2, 1)}

var q[Line, Line]: bool

constraint row: forall(r in Line) sum(c in Line) q[r, c] == 1
constraint column: forall(c in Line) sum(r in Line) q[r, c] == 1
constraint diagonal: forall(k in 1 - n..n - 1) sum(r, c in Line where r - c == k) q[r, c] <= 1
constraint antidiagonal: forall(k in 2..2 * n) sum(r, c in Line where r + c == k) q[r, c] <= 1
constraint knight:
    forall(r, c in Line, (down, across) in Leaps where r + down in Line and c + across in Line)
        not (q[r, c] and q[r + down, c + across])

symmetry mirror(r, c in Line): q[r, c] -> q[r, n + 1 - c]
symmetry transpose(r, c in Line): q[r, c] -> q[c, r]
draw(r, c in Line): queen if q[r, c]
