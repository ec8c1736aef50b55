"""Models that are built in code."""

from __future__ import annotations

import functools
import operator
import os
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _core
from ._array import Array, flatten
from ._core import Expr
from ._errors import InputError
from ._functions import Number, Truth, _zipped
from ._subjects import Subject

if TYPE_CHECKING:
    from typing_extensions import Self

Shape = int | Iterable[int]


@functools.lru_cache(maxsize=1024)
def _place(file: str, line: int) -> str:
    return f"{os.path.basename(file)}:{line}"


def _caller() -> str:
    frame = sys._getframe(2)
    return _place(frame.f_code.co_filename, frame.f_lineno)


def _lengths(shape: Shape) -> list[int]:
    lengths = [operator.index(length) for length in flatten(shape)]
    if not all(0 <= length < 2**32 for length in lengths):
        raise InputError(f"no array has the shape {shape}")
    return lengths


class Model(Subject):
    """Variables, constraints and objectives. It can be changed and solved again."""

    def __init__(self, name: str = "model") -> None:
        self._model, self._unnamed, self.name = _core.Model(), 0, name

    def _subject(self) -> _core.Subject:
        return self._model.subject()

    def _name(self, name: str | None) -> str:
        self._unnamed += name is None
        return f"_{self._unnamed}" if name is None else name

    def copy(self) -> Model:
        """A model with the same variables, whose changes do not reach this one."""
        twin = Model(self.name)
        twin._model, twin._unnamed = self._model.copy(), self._unnamed
        return twin

    __copy__ = copy

    def boolean(self, name: str | None = None) -> Expr:
        """A new Boolean variable. It is a condition, and counts 1 in a sum when it is true."""
        return self._model.booleans(self._name(name), [])[0]

    def integer(self, low: int, high: int, name: str | None = None) -> Expr:
        """A new variable from `low` to `high`, both included."""
        return self._model.integers(self._name(name), [], low, high)[0]

    def integer_among(self, values: Iterable[int], name: str | None = None) -> Expr:
        """A new variable that takes one of the values."""
        return self._model.integer_among(self._name(name), flatten(values))

    def booleans(self, shape: Shape, name: str | None = None) -> Array:
        """An array of new Boolean variables."""
        lengths = _lengths(shape)
        return Array(self._model.booleans(self._name(name), lengths), tuple(lengths))

    def integers(self, shape: Shape, low: int, high: int, name: str | None = None) -> Array:
        """An array of new variables from `low` to `high`, both included."""
        lengths = _lengths(shape)
        return Array(self._model.integers(self._name(name), lengths, low, high), tuple(lengths))

    def helper(self, bounds: tuple[int, int] | None = None) -> Expr:
        """A Boolean, or an integer within `bounds`, that is no part of a solution, so never inflates a count."""
        return self._model.helper(bounds)

    def add(self, conditions: Truth | Iterable[Any], name: str | None = None) -> None:
        """Requires a condition, or each of many. `explain` tells it by `name`, or else by this line."""
        name = _caller() if name is None else name
        if type(conditions) is Expr:
            return self._model.require(name, conditions)
        for condition in flatten(conditions):
            self._model.require(name, condition)

    def __iadd__(self, conditions: Truth | Iterable[Any]) -> Self:
        self.add(conditions, _caller())
        return self

    def prefer(
        self, conditions: Truth | Iterable[Any], weight: int | Iterable[int] = 1, name: str | None = None
    ) -> None:
        """A soft constraint: each condition that is broken costs its weight. The cost is the first objective."""
        name = _caller() if name is None else name
        for condition, cost in _zipped(flatten(conditions), weight):
            self._model.prefer(name, condition, cost)

    def remove(self, name: str) -> None:
        """Takes back every constraint that has this name."""
        self._model.remove(name)

    def minimize(self, objective: Number) -> None:
        """Asks for the least value, in place of any other objective."""
        self._model.optimize(objective, False, True)

    def maximize(self, objective: Number) -> None:
        """Asks for the greatest value, in place of any other objective."""
        self._model.optimize(objective, True, True)

    def then_minimize(self, objective: Number) -> None:
        """Asks for the least value among the solutions that are best by the objectives so far."""
        self._model.optimize(objective, False, False)

    def then_maximize(self, objective: Number) -> None:
        """Asks for the greatest value among the solutions that are best by the objectives so far."""
        self._model.optimize(objective, True, False)

    def hint(
        self, variables: Mapping[Expr, int] | Iterable[Any], values: Iterable[Any] | None = None
    ) -> None:
        """Where the search starts, in place of any earlier hint: a mapping, or variables and their values."""
        pairs = variables.items() if isinstance(variables, Mapping) else _zipped(variables, flatten(values))
        self._model.hint([(variable, int(value)) for variable, value in pairs])
