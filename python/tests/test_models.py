"""Models in code, against Python's own arithmetic, numpy and brute force."""

import itertools
import operator

import numpy as np
import pytest

import queenc


def assert_solutions(domains, build, holds):
    model = queenc.Model()
    variables = [model.integer_among(domain) for domain in domains]
    model.add(build(*variables))
    expected = [list(point) for point in itertools.product(*domains) if holds(*point)]
    assert expected and sorted(solution[variables] for solution in queenc.solutions(model)) == expected


@pytest.mark.parametrize(
    "formula",
    [
        lambda x, y: x + 2 * y <= 3,
        lambda x, y: 1 - x != -y,
        lambda x, y: x // y == -2,
        lambda x, y: x % y == -1,
        lambda x, y: x // -2 + x % -3 + 7 // y + 7 % y >= 2,
        lambda x, y: abs(x - y) > x**2,
        lambda x, y: (x < 0) ^ (y < 0) | (x == 3) & True,
        lambda x, y: (x > 0) == (y > 1),
        lambda x, y: sum([x > 0, y > 0, x == y]) == 2,
        lambda x, y: np.int64(2) * x >= np.int32(1) + y * 2.0,
        lambda x, y: np.int64(1) <= x * y,
    ],
)
def test_operators_mean_what_they_do_on_integers(formula):
    assert_solutions([range(-4, 5), [-3, -2, -1, 1, 2, 3]], formula, formula)


GLOBALS = {
    "all_different": (queenc.all_different, lambda *v: len(set(v)) == 3),
    "circuit": (lambda *v: queenc.circuit(v), lambda *v: v in [(1, 2, 0), (2, 0, 1)]),
    "subcircuit": (lambda *v: queenc.subcircuit(v), lambda *v: sorted(v) == [0, 1, 2]),
    "routes": (
        lambda a, b, c: queenc.routes([(0, 1, a > 0), (1, 0, b > 0), (1, 1, c > 0)]),
        lambda a, b, c: (a > 0) == (b > 0) != (c > 0),
    ),
    "bin_packing": (
        lambda *v: queenc.bin_packing(v, [1, 2, 3], [3, 4]),
        lambda *v: max(v) < 2 and 3 <= np.dot(v, [1, 2, 3]) <= 4,
    ),
    "cardinality": (lambda a, b, c: queenc.cardinality([a, b], {1: c}), lambda a, b, c: [a, b].count(1) == c),
    "cumulative": (
        lambda a, b, c: queenc.cumulative([a, b], 2, [2, 1], 2, present=[True, c > 0]),
        lambda a, b, c: c == 0 or abs(a - b) >= 2,
    ),
    "disjunctive": (
        lambda a, b, c: queenc.disjunctive([a, b], [1, 3], present=[c > 0, True]),
        lambda a, b, c: c == 0 or not b <= a < b + 3,
    ),
    "no_overlap": (
        lambda a, b, c: queenc.no_overlap([a, 1], [b, 1], 2, 1, present=[c > 0, True]),
        lambda a, b, c: c == 0 or b != 1 or a == 3,
    ),
    "inverse": (lambda *v: queenc.inverse(v, [1, 2, 0]), lambda *v: v == (2, 0, 1)),
    "lex_less": (lambda a, b, c: queenc.lex_less([a, b], [c, 1]), lambda a, b, c: (a, b) < (c, 1)),
    "lex_lesseq": (lambda a, b, c: queenc.lex_lesseq([a, b], [c, 1]), lambda a, b, c: (a, b) <= (c, 1)),
    "regular": (
        lambda *v: queenc.regular(
            v, [("even", 1, "odd"), ("odd", 1, "even"), ("odd", 0, "odd")], "even", ["odd"]
        ),
        lambda *v: v in [(1, 0, 0), (1, 1, 1)],
    ),
    "table": (lambda *v: queenc.table(v, np.eye(3, dtype=int)), lambda *v: sum(v) == 1),
    "extremes": (
        lambda a, b, c: queenc.maximum(a, b) == queenc.minimum([c, 2]),
        lambda a, b, c: max(a, b) == min(c, 2),
    ),
    "element": (
        lambda a, b, c: queenc.array([[3, 1], [0, 2]])[a, b] == c,
        lambda a, b, c: max(a, b) < 2 and [[3, 1], [0, 2]][a][b] == c,
    ),
}


@pytest.mark.parametrize("name", GLOBALS)
def test_a_global_and_its_negation_have_the_solutions_of_brute_force(name):
    build, holds = GLOBALS[name]
    assert_solutions([range(4)] * 3, build, holds)
    assert_solutions([range(4)] * 3, lambda *v: ~build(*v), lambda *v: not holds(*v))


@pytest.mark.parametrize(
    "view",
    [
        operator.itemgetter(1),
        operator.itemgetter((-1, 2, -2)),
        operator.itemgetter((slice(None), slice(None, None, -1), 0)),
        operator.itemgetter((..., None, slice(1, 3))),
        operator.itemgetter((slice(None), [2, 0])),
        operator.itemgetter(np.array([False, True])),
        operator.itemgetter((np.int64(1), slice(5, 9))),
        lambda a: a.T,
        lambda a: a.reshape(-1, 6),
        lambda a: a[0].diagonal(1) - a[1].diagonal(-1).sum(),
        lambda a: a.sum(axis=1) + a.sum() + sum(a)[0],
        lambda a: np.arange(4) * a - a[0, 0, 1],
        lambda a: a[0, 0, 2] * np.arange(3) <= a[1, :, 0] // 3,
        lambda a: a[0] @ a[1].T + np.arange(3) @ a[0, :, :3] + a[0] @ np.arange(4),
    ],
)
def test_arrays_behave_as_numpy_does(view):
    values, model = np.arange(24).reshape(2, 3, 4), queenc.Model()
    variables = model.integers(values.shape, 0, 30)
    model += variables == values
    assert queenc.solve(model)[view(variables)] == view(values).tolist()


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda x, y: 1 if x == y else 0, "implies"),
        (lambda x, y: (x > 0) and (y > 0), "a & b"),
        (lambda x, y: 0 <= x <= 3, "chain"),
        (lambda x, y: max(x, y), "maximum"),
        (lambda x, y: x > 0 & y, "brackets"),
        (lambda x, y: x / 2, "//"),
        (lambda x, y: x == 0.5, "not an integer"),
        (lambda x, y: x == "y", "not an integer"),
        (lambda x, y: [3, 4][x], "queenc.array"),
        (lambda x, y: bool(queenc.array([x]) == y), "all_of"),
    ],
)
def test_a_mistake_says_what_to_write(mistake, advice):
    with pytest.raises(TypeError, match=advice):
        mistake(*queenc.Model().integers(2, 0, 3))


def test_objectives_rank_after_the_cost_of_soft_constraints():
    model = queenc.Model()
    x, y = model.integers(2, 0, 9)
    model.add(x + y == 9)
    model.prefer([x >= 6, y >= 6], [2, 3], "plenty")
    model.maximize(x // 2)
    model.then_minimize(x)
    answer = queenc.solve(model)
    assert (answer.status, answer.objectives, answer[x], answer.bound) == ("optimal", [2, 1, 2], 2, 2)
    assert answer.broken == [{"name": "plenty", "index": [0], "cost": 2}]


def test_a_copy_and_a_running_search_do_not_see_later_changes():
    model = queenc.Model()
    x = model.integer(0, 2)
    listed, twin = queenc.solutions(model), model.copy()
    model.add(x == 0)
    assert (len(list(listed)), queenc.count(twin), queenc.count(model)) == (3, 3, 1)
    with pytest.raises(queenc.InputError, match="another model"):
        model.add(twin.boolean())


def test_an_unnamed_constraint_is_blamed_by_its_line():
    model = queenc.Model()
    x = model.integers(3, 0, 5)
    model += x >= [1, 4, 2]
    model.add(x[1] + x[2] <= 5)
    why = queenc.explain(model)
    (_, first), (_, second) = why.conflict
    assert first.startswith("test_models.py:") and why.instances == [f"{first} 1", f"{first} 2", second]


def test_a_long_sum_neither_recurses_nor_slows():
    model = queenc.Model()
    x = model.booleans(50_000)
    model.add(sum(x) == 50_000)
    assert queenc.solve(model)[sum(x)] == 50_000
