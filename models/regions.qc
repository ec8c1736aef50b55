# The coloured Queens puzzle
#
# Place one queen in each row, each column and each region, so that no two touch, even at a corner.
# Give a puzzle with -D region=@FILE: a grid with a letter or number for each square's region,
# or a blank for a square in none.

param region: grid = [
    [1, 1, 2, 2, 2],
    [1, 3, 3, 2, 2],
    [1, 3, 3, 4, 4],
    [5, 5, 3, 4, 4],
    [5, 5, 5, 5, 4],
]
let n = rows(region)
require columns(region) == n else "the grid must be square"
let Line = 1..n
let Labels = set(r, c in Line) region[r, c]
# A blank is 0, which may also name a region. Only one label too many shows that it does not.
let least = min(g in Labels) g
let Regions = set(g in Labels where g > min(least, 0) or size(Labels) != n + 1) g
let regions = size(Regions)
require regions == n else "the grid needs as many regions as rows"

var q[Line, Line]: bool

constraint row: forall(r in Line) sum(c in Line) q[r, c] == 1
constraint column: forall(c in Line) sum(r in Line) q[r, c] == 1
constraint region: forall(g in Regions) sum(r, c in Line where region[r, c] == g) q[r, c] == 1
constraint apart: forall(r in 1..n - 1, c in Line, d in {c - 1, c + 1} where d in Line) not (q[r, c] and q[r + 1, d])

draw(r, c in Line): queen if q[r, c], region = region[r, c]
