# The shortest schedule for jobs whose steps have a choice of machines
#
# A row is one way to do a step. The steps of a job are done in the order of their numbers.

param operations: sheet = [
    ["job", "step", "machine", "minutes"],
    ["Axle", 1, "Lathe", 20],
    ["Axle", 1, "Mill", 35],
    ["Axle", 2, "Drill", 10],
    ["Bracket", 1, "Lathe", 15],
    ["Bracket", 1, "Mill", 20],
    ["Bracket", 2, "Drill", 15],
    ["Bracket", 2, "Mill", 25],
]

let Ways = 1..rows(operations)
let Machines = names(operations, "machine")
let job = column(operations, "job")
let step = column(operations, "step")
let machine = column(operations, "machine")
let minutes = column(operations, "minutes")
require size(Ways) > 0 and forall(w in Ways) minutes[w] >= 0 else "there must be a step, and no negative time"
let Steps = set(w in Ways) (job[w], step[w])
def ways(j, k) = set(w in Ways where job[w] == j and step[w] == k) w
def earlier(j, k) = set((i, l) in Steps where i == j and l < k) l

var start[Steps]: 0..sum((j, k) in Steps) max(w in ways(j, k)) minutes[w]
var chosen[Ways]: bool
def end(j, k) = start[j, k] + sum(w in ways(j, k)) minutes[w] * chosen[w]

constraint one_way: forall((j, k) in Steps) sum(w in ways(j, k)) chosen[w] == 1
constraint order: forall((j, k) in Steps where size(earlier(j, k)) > 0) end(j, max(earlier(j, k))) <= start[j, k]
constraint busy: forall(m in Machines)
    disjunctive(w in Ways where machine[w] == m) (start[job[w], step[w]], minutes[w], chosen[w])

minimize max((j, k) in Steps) end(j, k)

output(w in Ways where chosen[w]):
    job = job[w], step = step[w], machine = machine[w], start = start[job[w], step[w]], end = end(job[w], step[w])
    order by start[job[w], step[w]]
draw gantt(m in Machines, w in Ways where machine[w] == m and chosen[w]):
    lane = m, label = job[w], start = start[job[w], step[w]], end = end(job[w], step[w])
