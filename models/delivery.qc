# The shortest delivery rounds for a few vans
#
# The first stop is the depot. The streets make a grid, on which `x` and `y` are in kilometres.

param stops: sheet = [
    ["stop", "x", "y", "crates"],
    ["Depot", 0, 0, 0],
    ["Bakery", 1.5, 2, 4],
    ["School", -2, 1.2, 5],
    ["Clinic", 2.5, -1, 3],
    ["Library", -1, -2.4, 4],
]
param vans: int = 2
# How many crates a van holds.
param capacity: int = 9

let Stops = names(stops)
let depot = min(Stops)
let Customers = set(s in Stops where s != depot) s
let x = column(stops, "x")
let y = column(stops, "y")
let crates = column(stops, "crates")
require forall(c in Customers) crates[c] in 1..capacity else "each customer takes from one crate to a van's capacity"
def distance(a, b) = abs(x[a] - x[b]) + abs(y[a] - y[b])

var drives[a, b in Stops where a != b]: bool
# The first customer of the round that a customer is on, and the crates that it has delivered by then.
var first[Customers]: Customers
var delivered[c in Customers]: crates[c]..capacity

constraint rounds: routes(drives, depot)
constraint fleet: sum(drives[depot]) <= vans
constraint setting_out: forall(c in Customers) drives[depot, c] implies first[c] == c and delivered[c] == crates[c]
constraint going_on: forall(a, b in Customers where a != b)
    drives[a, b] implies first[b] == first[a] and delivered[b] == delivered[a] + crates[b]
# This follows from the rest, but only by a pigeonhole argument.
constraint room: capacity * sum(drives[depot]) >= sum(c in Customers) crates[c]

minimize sum(a, b in Stops where a != b) distance(a, b) * drives[a, b]

def van(c) = sum(f in Customers) (drives[depot, f] and f <= first[c])
output(a, b in Stops where a != b and drives[a, b]):
    van = van(if b == depot then a else b),
    from = a,
    to = b,
    km = distance(a, b),
    crates = if b == depot then 0 else crates[b]
    order by van(if b == depot then a else b), if a == depot then 0 else delivered[a]
draw route(a, b in Stops where a != b and drives[a, b]): from = a, to = b, x = x[a], y = y[a]
