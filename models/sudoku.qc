# Sudoku
#
# Fill the grid so that each row, column and box holds every digit once. A clue of 0 is a blank.
# Give a puzzle with -D clue=@FILE; its size is 4, 9, 16 or another square.

param clue: grid = [
    [0, 0, 0, 4],
    [0, 4, 0, 0],
    [0, 0, 2, 0],
    [3, 0, 0, 0],
]
let n = rows(clue)
let Line = 1..n
let box = max(b in Line where b * b <= n) b
require columns(clue) == n and box * box == n else "the grid must be 4 by 4, 9 by 9, 16 by 16 or the like"
require forall(r, c in Line) clue[r, c] in 0..n else "a clue is a digit of the puzzle, or 0 or . for a blank"

var digit[Line, Line]: Line

constraint clues: forall(r, c in Line where clue[r, c] != 0) digit[r, c] == clue[r, c]
constraint row: forall(r in Line) all_different(c in Line) digit[r, c]
constraint column: forall(c in Line) all_different(r in Line) digit[r, c]
constraint box: forall(a, b in 0..box - 1) all_different(r, c in 1..box) digit[a * box + r, b * box + c]

draw(r, c in Line):
    number = digit[r, c], given if clue[r, c] != 0, region = (r - 1) div box * box + (c - 1) div box
