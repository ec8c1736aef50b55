"""Functions of expressions, and the global constraints. Positions count from 0.

A global constraint is a condition like any other: it can be negated, implied or counted.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._array import Array, array, flatten
from ._core import Expr
from ._errors import InputError

Number = Expr | int
Truth = Expr | bool
Numbers = Iterable[Any]
"""Expressions and integers, in any nesting or array."""


def _zipped(first: Numbers, *others: Numbers | Number) -> list[Any]:
    """Tuples across equally long lists. A single value stands for a list of it."""
    columns = [flatten(first)]
    count = len(columns[0])
    columns += [flatten(other) if isinstance(other, Iterable) else [other] * count for other in others]
    if any(len(column) != count for column in columns):
        raise InputError(f"these lists must be equally long, not {[len(column) for column in columns]}")
    return list(zip(*columns, strict=True))


def _unless_absent(amounts: Numbers | Number, starts: list[Any], present: Numbers | None) -> Any:
    if present is None:
        return amounts
    return [_core.if_then_else(there, amount, 0) for _, amount, there in _zipped(starts, amounts, present)]


def minimum(*items: Numbers | Number) -> Expr:
    """The least of the items."""
    return _core.minimum(flatten(items))


def maximum(*items: Numbers | Number) -> Expr:
    """The greatest of the items."""
    return _core.maximum(flatten(items))


def if_then_else(condition: Truth, then: Number, otherwise: Number) -> Expr:
    """`then` if the condition holds, else `otherwise`."""
    return _core.if_then_else(condition, then, otherwise)


def all_of(*conditions: Numbers | Truth) -> Expr:
    """Every condition holds."""
    return _core.all_of(flatten(conditions))


def any_of(*conditions: Numbers | Truth) -> Expr:
    """At least one condition holds."""
    return _core.any_of(flatten(conditions))


def all_different(*items: Numbers | Number) -> Expr:
    """No two items are equal."""
    return _core.all_different(flatten(items))


def bin_packing(bins: Numbers, weights: Numbers | int, capacities: Numbers) -> Expr:
    """Item `i` is in the bin `bins[i]`, and no bin holds more weight than its capacity."""
    return _core.bin_packing(_zipped(bins, weights), flatten(capacities))


def cardinality(items: Numbers, counts: Mapping[int, Number]) -> Expr:
    """Each value is among the items as often as `counts` says. Items may have other values."""
    return _core.cardinality(flatten(items), list(counts.items()))


def circuit(successors: Numbers) -> Expr:
    """Going from each position to its successor makes one cycle through them all."""
    return _core.circuit(flatten(successors))


def subcircuit(successors: Numbers) -> Expr:
    """Like `circuit`, but a position that is its own successor stays out of the cycle."""
    return _core.subcircuit(flatten(successors))


def routes(arcs: Iterable[tuple[int, int, Truth]]) -> Expr:
    """The arcs `(from, to, is_taken)` that are taken make routes from node 0 and back.

    Every other node is on one route, unless its arc to itself is taken.
    """
    return _core.routes([(start, end, is_taken) for start, end, is_taken in arcs])


def cumulative(
    starts: Numbers,
    durations: Numbers | Number,
    demands: Numbers | Number,
    capacity: Number,
    *,
    present: Numbers | None = None,
) -> Expr:
    """At no time do the running tasks demand more than `capacity`. Only those that are `present` count."""
    starts = flatten(starts)
    return _core.cumulative(_zipped(starts, durations, _unless_absent(demands, starts, present)), capacity)


def disjunctive(starts: Numbers, durations: Numbers | Number, *, present: Numbers | None = None) -> Expr:
    """No two tasks run at the same time. Only those that are `present` count."""
    starts = flatten(starts)
    return _core.disjunctive(_zipped(starts, _unless_absent(durations, starts, present)))


def no_overlap(
    x: Numbers,
    y: Numbers,
    widths: Numbers | Number,
    heights: Numbers | Number,
    *,
    present: Numbers | None = None,
) -> Expr:
    """No two rectangles overlap. Only those that are `present` count."""
    x = flatten(x)
    return _core.no_overlap(_zipped(x, y, _unless_absent(widths, x, present), heights))


def inverse(forward: Numbers, backward: Numbers) -> Expr:
    """`forward[i] == j` exactly when `backward[j] == i`."""
    return _core.inverse(flatten(forward), flatten(backward))


def lex_less(left: Numbers, right: Numbers) -> Expr:
    """`left` comes before `right` in a dictionary."""
    return _core.lex_less(flatten(left), flatten(right))


def lex_lesseq(left: Numbers, right: Numbers) -> Expr:
    """`left` comes before `right` in a dictionary, or equals it."""
    return _core.lex_lesseq(flatten(left), flatten(right))


def regular(
    word: Numbers, transitions: Iterable[tuple[Any, int, Any]], start: Any, accepting: Iterable[Any]
) -> Expr:
    """Reading the word can lead from the state `start` to an accepting one, by steps `(from, letter, to)`."""
    numbers: dict[Any, int] = {}

    def number(state: Any) -> int:
        return numbers.setdefault(state, len(numbers))

    steps = [
        (number(source), operator.index(letter), number(target)) for source, letter, target in transitions
    ]
    return _core.regular(flatten(word), steps, number(start), [number(state) for state in accepting])


def table(items: Numbers, rows: Iterable[Iterable[int]] | Array) -> Expr:
    """The items are one of the rows."""
    return _core.table(flatten(items), array(rows).tolist())
