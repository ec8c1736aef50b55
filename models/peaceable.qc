# The largest two armies of queens at peace
#
# Place as many white queens as black, and as many as can be, so that no queen attacks one of the
# other colour.

param n = 6
require n >= 1 else "a board needs at least one square"
let Line = 1..n

var white[Line, Line]: bool
var black[Line, Line]: bool

# Whether a line belongs to white. A queen stands only where all four lines are its army's.
helper row[Line]: bool
helper column[Line]: bool
helper diagonal[1 - n..n - 1]: bool
helper antidiagonal[2..2 * n]: bool

constraint peace: forall(r, c in Line)
    (white[r, c] implies row[r] and column[c] and diagonal[r - c] and antidiagonal[r + c])
    and (black[r, c] implies not (row[r] or column[c] or diagonal[r - c] or antidiagonal[r + c]))

helper army: 0..n * n div 4
constraint equal: sum(r, c in Line) white[r, c] == army and sum(r, c in Line) black[r, c] == army
maximize army

symmetry mirror(r, c in Line): white[r, c] -> white[r, n + 1 - c], black[r, c] -> black[r, n + 1 - c]
symmetry transpose(r, c in Line): white[r, c] -> white[c, r], black[r, c] -> black[c, r]
symmetry swap(r, c in Line): white[r, c] -> black[r, c], black[r, c] -> white[r, c]
draw(r, c in Line): queen if black[r, c], rival if white[r, c]
