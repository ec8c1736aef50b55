"""Places N queens with CP-SAT at its best settings, and prints the seconds for building and solving."""

import itertools
import sys
import time
from collections import defaultdict

from ortools.sat.python import cp_model

n = int(sys.argv[1])
start = time.perf_counter()
model = cp_model.CpModel()
lines: dict[tuple[str, int], list[cp_model.IntVar]] = defaultdict(list)
for row, col in itertools.product(range(n), repeat=2):
    queen = model.new_bool_var("")
    for line in ("row", row), ("col", col), ("sum", row + col), ("difference", row - col):
        lines[line].append(queen)
for (kind, _), queens in lines.items():
    if kind in ("row", "col"):
        model.add_exactly_one(queens)
    else:
        model.add_at_most_one(queens)

solver = cp_model.CpSolver()
solver.parameters.cp_model_presolve = False
solver.parameters.linearization_level = 0
solver.parameters.symmetry_level = 0
solver.parameters.cp_model_probing_level = 0
if solver.solve(model) != cp_model.OPTIMAL:
    sys.exit("CP-SAT found no board")
print(time.perf_counter() - start)
