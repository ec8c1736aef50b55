"""The interface to CPMpy, against CPMpy's own evaluation of its constraints."""

import itertools

import cpmpy as cp
import pytest
from cpmpy.expressions.utils import argval
from cpmpy.solvers.solver_interface import ExitStatus

from queenc.cpmpy import CPM_queenc

X = a, b, c = cp.intvar(-1, 2, shape=3, name="x")

CONSTRAINTS = [
    cp.AllDifferent(X),
    cp.AllDifferentExcept0(X),
    cp.Circuit(X),
    cp.Cumulative([a, 0], [b, 2], [c, 2], [1, 2], 2),
    cp.CumulativeOptional([a, 0], [b, 2], None, [1, 2], 2, [c > 0, cp.BoolVal(True)]),
    cp.NoOverlap([a, 1], [b, c]),
    cp.NoOverlapOptional([a, 1], [b, 1], None, [c > 0, cp.BoolVal(True)]),
    cp.GlobalCardinalityCount([a, b], [0, 1], [c, 1], closed=True),
    cp.InDomain(a + b, [0, 2]),
    cp.Inverse([a, b], [c, 0]),
    cp.LexLess([a, b], [c, 0]),
    cp.NegativeTable([a, b], [[0, 1], [2, 2]]),
    cp.Regular(X, [("s", 1, "t"), ("t", 0, "s"), ("t", 1, "t")], "s", ["t"]),
    cp.Xor([a > 0, b > 0, c > 0]),
    a // b + a % c == 0,
    cp.Element([b, 2], a) >= cp.max(abs(a), c),
    cp.NValue(X) + a**2 == 3,
]


@pytest.mark.parametrize("constraint", CONSTRAINTS + [~constraint for constraint in CONSTRAINTS], ids=str)
def test_solve_all_lists_what_cpmpy_calls_true(constraint):
    found, expected = [], []
    solver = CPM_queenc(cp.Model(constraint, cp.sum(X) >= -3))
    solver.solveAll(display=lambda: found.append(tuple(X.value())))
    for point in itertools.product(range(-1, 3), repeat=3):
        a._value, b._value, c._value = point
        expected += [point] if argval(constraint) else []
    assert expected and sorted(found) == expected and solver.status().exitstatus == ExitStatus.OPTIMAL


def test_objectives_hints_and_solving_again():
    solver = CPM_queenc(cp.Model(cp.AllDifferent(X), maximize=a * b - c))
    solver.solution_hint(X, [0, 1, 2])
    assert solver.solve() and solver.objective_value() == 3
    solver += c >= 0
    assert solver.solve() and solver.objective_value() == 2
    solver += a > 2
    assert not solver.solve() and a.value() is None


def test_a_core_is_minimal():
    on = cp.boolvar(shape=4)
    solver = CPM_queenc(cp.Model(on[0].implies(a > b), on[1].implies(c > 0), (~on[2]).implies(b > a)))
    assert not solver.solve(assumptions=[on[0], on[1], ~on[2], on[3]])
    assert [str(assumption) for assumption in solver.get_core()] == [str(on[0]), str(~on[2])]
    assert solver.solve(assumptions=[on[0]])
