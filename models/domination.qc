# The fewest queens that cover a board
#
# Every square holds a queen or is attacked by one. Queens may attack each other.

param n = 8
require n >= 1 else "a board needs at least one square"
let Line = 1..n
let Differences = 1 - n..n - 1
let Sums = 2..2 * n

var q[Line, Line]: bool

# Whether a line holds a queen. With these a square is covered by one short clause.
helper row[r in Line] = exists(c in Line) q[r, c]
helper column[c in Line] = exists(r in Line) q[r, c]
helper diagonal[k in Differences] = exists(r, c in Line where r - c == k) q[r, c]
helper antidiagonal[k in Sums] = exists(r, c in Line where r + c == k) q[r, c]

constraint covered: forall(r, c in Line) row[r] or column[c] or diagonal[r - c] or antidiagonal[r + c]

helper queens: 1..n * n
constraint counted: sum(r, c in Line) q[r, c] <= queens

# A queen occupies one line of each direction, and both her diagonals have her square's shade.
# That follows from the above, but only by a pigeonhole argument, which solvers are slow to find.
helper on_shade[0..1]: 0..n
constraint few_lines:
    sum(r in Line) row[r] <= queens
    and sum(c in Line) column[c] <= queens
    and on_shade[0] + on_shade[1] <= queens
    and forall(shade in 0..1)
        sum(k in Differences where k mod 2 == shade) diagonal[k] <= on_shade[shade]
        and sum(k in Sums where k mod 2 == shade) antidiagonal[k] <= on_shade[shade]

minimize queens

symmetry mirror(r, c in Line): q[r, c] -> q[r, n + 1 - c]
symmetry transpose(r, c in Line): q[r, c] -> q[c, r]
draw(r, c in Line): queen if q[r, c]
