# The most queens in a cube
#
# Place as many queens as fit in a cube of n by n by n, so that no two share a line in any of its
# 13 directions.

param n = 4
require n >= 1 else "a board needs at least one square"
let Line = 1..n
let Directions = set(a, b, c in -1..1 where 9 * a + 3 * b + c > 0) (a, b, c)

var q[Line, Line, Line]: bool

# A line is named by its direction and the cell at which it enters the cube.
constraint line:
    forall((a, b, c) in Directions, x, y, z in Line where not (x - a in Line and y - b in Line and z - c in Line))
        sum(t in 0..n - 1 where x + t * a in Line and y + t * b in Line and z + t * c in Line)
            q[x + t * a, y + t * b, z + t * c] <= 1

maximize sum(x, y, z in Line) q[x, y, z]

symmetry mirror(x, y, z in Line): q[x, y, z] -> q[x, y, n + 1 - z]
symmetry transpose(x, y, z in Line): q[x, y, z] -> q[x, z, y]
symmetry turn(x, y, z in Line): q[x, y, z] -> q[y, z, x]
draw(layer, r, c in Line): queen if q[layer, r, c]
