# A ward's roster, which grants the most wishes and then costs the least
#
# The columns of `cover` are the shifts, in the order of the day. Its rows say how many nurses each needs.

param staff: sheet = [
    ["nurse", "least", "most", "pay"],
    ["Amara", 1, 3, 212.50],
    ["Björn", 1, 2, 198.00],
    ["Chloé", 2, 3, 240.75],
]
param cover: sheet = [["day", "early", "late"], ["Mon", 1, 1], ["Tue", 1, 1], ["Wed", 1, 1]]
param leave: sheet = [["nurse", "day"]]
# The days that someone would like off, and how much.
param wishes: sheet = [["nurse", "day", "weight"]]
# The most days in a row.
param stretch: int = 5

let Nurses = names(staff)
let Days = names(cover)
let Shifts = headers(cover)

var works[Nurses, Days, Shifts]: bool
def shifts(n) = sum(works[n])
def is_off(n, d) = sum(works[n, d]) == 0

constraint one_shift: forall(n in Nurses, d in Days) sum(works[n, d]) <= 1
constraint covered: forall(d in Days, s in Shifts) sum(n in Nurses) works[n, d, s] >= cover[d, s]
constraint contract: forall(n in Nurses) shifts(n) in staff[n, "least"]..staff[n, "most"]
constraint rest: forall(n in Nurses, d in Days, s, t in Shifts where d + 1 in Days and t < s)
    not (works[n, d, s] and works[n, d + 1, t])
constraint day_off: forall(n in Nurses, d in Days where d + stretch in Days) exists(e in d..d + stretch) is_off(n, e)

# Sets of names, rather than of rows, let `explain` and the answer say who and when.
let Leave = set(r in 1..rows(leave)) (leave[r, "nurse"], leave[r, "day"])
let Wishes = set(r in 1..rows(wishes)) (wishes[r, "nurse"], wishes[r, "day"])
def worth(n, d) = sum(r in 1..rows(wishes) where wishes[r, "nurse"] == n and wishes[r, "day"] == d) wishes[r, "weight"]

constraint on_leave: forall((n, d) in Leave) is_off(n, d)
constraint wish weight worth(n, d): forall((n, d) in Wishes) is_off(n, d)

minimize penalty
minimize sum(n in Nurses) staff[n, "pay"] * shifts(n)

output(n in Nurses):
    nurse = n,
    (d in Days) = max(s in Shifts where works[n, d, s]) s,
    shifts = shifts(n),
    pay = staff[n, "pay"] * shifts(n)
draw grid(n in Nurses, d in Days): row = n, column = d, label = max(s in Shifts where works[n, d, s]) s
