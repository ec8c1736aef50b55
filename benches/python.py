"""The Python package beside OR-Tools and PySAT, in processor time: `python benches/python.py`."""

import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import queenc
from ortools.sat.python import cp_model
from pysat.card import CardEnc, EncType

REPEATS = 5
VARIABLES, QUEENS = 10_000, 300
RNG = random.Random(0)
ROWS = [[(RNG.randint(1, 9), RNG.randrange(VARIABLES)) for _ in range(5)] for _ in range(100_000)]


def our_model() -> object:
    model = queenc.Model()
    x = [model.integer(0, 100, f"x{i}") for i in range(VARIABLES)]
    for row in ROWS:
        model.add(sum(weight * x[i] for weight, i in row) <= 500)
    return model


def their_model() -> object:
    model = cp_model.CpModel()
    x = [model.new_int_var(0, 100, f"x{i}") for i in range(VARIABLES)]
    for row in ROWS:
        model.add(sum(weight * x[i] for weight, i in row) <= 500)
    return model


def our_clauses() -> object:
    return queenc.clauses(queenc.Problem(QUEENS), amo="sequential")


def their_clauses() -> object:
    lines: dict[tuple[int, int], list[int]] = {}
    for square in range(QUEENS**2):
        row, column = divmod(square, QUEENS)
        for line in enumerate([row, column, row + column, row - column]):
            lines.setdefault(line, []).append(square + 1)
    clauses, top = [], QUEENS**2
    for (direction, _), lits in lines.items():
        at_most_one = CardEnc.atmost(lits, 1, top_id=top, encoding=EncType.seqcounter)
        clauses += at_most_one.clauses + ([lits] if direction < 2 else [])
        top = max(top, at_most_one.nv)
    return clauses


def in_a_new_interpreter(code: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def clock() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(job: Callable[[], object]) -> float:
    start = clock()
    made = job()
    spent = clock() - start
    del made
    return spent


JOBS = {
    "Build 100,000 linear constraints of 5 terms": (our_model, their_model, "OR-Tools"),
    "The clauses of 300 queens, sequential": (our_clauses, their_clauses, "PySAT"),
    "Start Python, import, and solve 8 queens": (
        in_a_new_interpreter("import queenc; assert queenc.solve(queenc.Problem(8))"),
        in_a_new_interpreter("from ortools.sat.python import cp_model"),
        "OR-Tools' import alone",
    ),
}

if __name__ == "__main__":
    print("| Job | queenc | Peer | Times as fast |\n|---|---|---|---|")
    for title, (our_job, their_job, peer) in JOBS.items():
        runs = [(seconds(our_job), seconds(their_job)) for _ in range(REPEATS)]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        print(f"| {title} | {ours:.3f} s | {theirs:.3f} s, {peer} | {theirs / ours:.1f} |")
