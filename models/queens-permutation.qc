# N-queens, with an integer for each row
#
# Place n queens on a board of n by n so that no two share a row, a column or a diagonal.
# The queen of row r stands in column x[r].

param n = 8
require n >= 1 else "a board needs at least one square"
let Line = 1..n

var x[Line]: Line

constraint column: all_different(r in Line) x[r]
constraint diagonal: all_different(r in Line) x[r] - r
constraint antidiagonal: all_different(r in Line) x[r] + r

symmetry mirror(r, c in Line): x[r] == c -> x[r] == n + 1 - c
symmetry transpose(r, c in Line): x[r] == c -> x[c] == r
draw(r, c in Line): queen if x[r] == c
