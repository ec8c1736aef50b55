"""Domination and peaceable armies on CP-SAT and HiGHS, each at its best known settings.

Usage: models.py cp-sat|highs domination|peaceable N SECONDS

Prints the optimum, or `unknown` if it was not proved in time, and then the seconds taken without
the imports. The two libraries cannot share a process, so each is imported only where it is used.
"""

import sys
import time
from collections.abc import Callable
from itertools import product
from typing import Any

Square = tuple[int, int]
Line = tuple[str, int]
Result = tuple[int | None, float]


def squares(n: int) -> list[Square]:
    return list(product(range(n), range(n)))


def lines(square: Square) -> set[Line]:
    row, col = square
    return {("row", row), ("col", col), ("sum", row + col), ("difference", row - col)}


def all_lines(n: int) -> list[Line]:
    return sorted({line for square in squares(n) for line in lines(square)})


def covering(square: Square, n: int) -> list[Square]:
    return [other for other in squares(n) if lines(square) & lines(other)]


def cp_sat(problem: str, n: int, seconds: float) -> Result:
    from ortools.sat.python import cp_model

    start = time.perf_counter()
    model = cp_model.CpModel()
    if problem == "domination":
        queen = {square: model.new_bool_var("") for square in squares(n)}
        for square in squares(n):
            model.add_bool_or(queen[other] for other in covering(square, n))
        model.minimize(sum(queen.values()))
        subsolvers = ["max_lp", "core"]
    else:
        white = {square: model.new_bool_var("") for square in squares(n)}
        black = {square: model.new_bool_var("") for square in squares(n)}
        is_white = {line: model.new_bool_var("") for line in all_lines(n)}
        for square in squares(n):
            for line in sorted(lines(square)):
                model.add_implication(white[square], is_white[line])
                model.add_implication(black[square], ~is_white[line])
        model.add(sum(white.values()) == sum(black.values()))
        model.maximize(sum(white.values()))
        subsolvers = ["no_lp", "quick_restart_no_lp"]

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = 2
    solver.parameters.num_full_subsolvers = 2
    solver.parameters.subsolvers.extend(subsolvers)
    is_proved = solver.solve(model) == cp_model.OPTIMAL
    optimum = round(solver.objective_value) if is_proved else None
    return optimum, time.perf_counter() - start


def highs(problem: str, n: int, seconds: float) -> Result:
    import highspy  # type: ignore[import-not-found, unused-ignore]

    start = time.perf_counter()
    model: Any = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    model.setOptionValue("output_flag", False)
    model.setOptionValue("time_limit", seconds)
    if problem == "domination":
        queen = {square: model.addBinary() for square in squares(n)}
        for square in squares(n):
            model.addConstr(sum(queen[other] for other in covering(square, n)) >= 1)
        model.minimize(sum(queen.values()))
    else:
        white = {square: model.addBinary() for square in squares(n)}
        black = {square: model.addBinary() for square in squares(n)}
        is_white = {line: model.addBinary() for line in all_lines(n)}
        for square in squares(n):
            for line in sorted(lines(square)):
                model.addConstr(white[square] <= is_white[line])
                model.addConstr(black[square] + is_white[line] <= 1)
        model.addConstr(sum(white.values()) == sum(black.values()))
        model.maximize(sum(white.values()))

    is_proved = model.getModelStatus() == highspy.HighsModelStatus.kOptimal
    optimum = round(model.getObjectiveValue()) if is_proved else None
    return optimum, time.perf_counter() - start


SOLVERS: dict[str, Callable[[str, int, float], Result]] = {
    "cp-sat": cp_sat,
    "highs": highs,
}


def main() -> None:
    match sys.argv[1:]:
        case [name, "domination" | "peaceable" as problem, n, limit] if name in SOLVERS:
            optimum, seconds = SOLVERS[name](problem, int(n), float(limit))
            print("unknown" if optimum is None else optimum)
            print(seconds)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
