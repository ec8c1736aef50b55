"""Boards, and models that are read from text."""

from __future__ import annotations

import json
import operator
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _core
from ._work import StrPath, Work

Square = str | Sequence[int]
"""Such as "b4", or a row and a column, each counted from 1 and from the top left."""


class Subject:
    """What can be solved, counted, explained and exported."""

    def __init__(self, core: _core.Subject, name: str) -> None:
        self._core, self.name = core, name

    def _subject(self) -> _core.Subject:
        return self._core

    @property
    def n(self) -> int | None:
        """The size of its board, if it has one."""
        return self._subject().n

    @property
    def pins(self) -> list[tuple[int, int]]:
        """The pinned queens of a board."""
        return self._subject().squares()[0]

    @property
    def blocked(self) -> list[tuple[int, int]]:
        """The blocked squares of a board."""
        return self._subject().squares()[1]

    def with_squares(self, pins: Iterable[Square] = (), blocked: Iterable[Square] = ()) -> Subject:
        """The same board or model, with more pinned queens and blocked squares."""
        return Subject(self._subject().with_squares(_written(pins), _written(blocked)), self.name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def _repr_svg_(self) -> str | None:
        return self._subject().svg()


class Problem(Subject):
    """N-queens on a board of size `n`. With `maximize`, as many queens as fit."""

    def __init__(
        self, n: int, pins: Iterable[Square] = (), blocked: Iterable[Square] = (), *, maximize: bool = False
    ) -> None:
        board = _core.Subject.board(n, maximize).with_squares(_written(pins), _written(blocked))
        super().__init__(board, f"{n} queens")


def _written(squares: Iterable[Square]) -> list[str]:
    squares = [squares] if isinstance(squares, str) else squares
    return [it if isinstance(it, str) else ",".join(str(operator.index(at)) for at in it) for it in squares]


def load(source: StrPath, /, *data: StrPath | Mapping[str, Any], **values: Any) -> Subject:
    """Reads a built-in model by its name, or a file: `.qc`, `.fzn`, `.cnf`, or a board in any form.

    A model's parameters come from the files or mappings in `data`, and then from `values`. A value is a
    number, a name, a list, set or range, a numpy array, a pandas frame or series, or the `Path` of a file.
    """
    return _load(os.fspath(source), os.fspath(source), data, values)


def parse(text: str, /, *data: StrPath | Mapping[str, Any], **values: Any) -> Subject:
    """Like `load`, for the text of a `.qc` model."""
    return _load("model.qc", ("model.qc", text), data, values)


def _load(
    name: str, source: _core.Source, data: Iterable[StrPath | Mapping[str, Any]], values: Mapping[str, Any]
) -> Subject:
    inputs: list[tuple[str | None, _core.Source]] = []
    for given in (*data, values):
        if isinstance(given, Mapping):
            inputs += [(parameter, _as_file(parameter, value)) for parameter, value in given.items()]
        else:
            inputs.append((None, given))
    core, notes = Work().result(_core.Subject.load(source, inputs))
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return Subject(core, name)


def _as_file(name: str, value: Any) -> _core.Source:
    """Values go through the reader of files, so they mean what they would there."""
    if isinstance(value, os.PathLike):
        return value
    if not hasattr(value, "to_csv"):
        return f"{name}.json", json.dumps(value, default=_plain, ensure_ascii=False)

    def has_labels(axis: Any) -> bool:
        return axis.dtype.kind != "i" or axis.name is not None or list(axis) != list(range(len(axis)))

    header = hasattr(value, "columns") and has_labels(value.columns)
    return f"{name}.csv", value.to_csv(index=has_labels(value.index), header=header, na_rep="NA")


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    # A `Decimal` or `Fraction` that a float spells exactly.
    if hasattr(value, "as_integer_ratio") and type(value)(repr(float(value))) == value:
        return float(value)
    raise TypeError(f"{value!r} cannot be a model's data")


def generate(n: int, *, pins: int | None = None, seed: int = 0) -> Subject:
    """A board with so many pins that can be completed. Without `pins`, one with a single solution."""
    return Subject(Work().result(_core.Subject.generate(n, pins, seed)), f"{n} queens")


def verify(subject: Subject, queens: Iterable[Sequence[int]]) -> list[str]:
    """The first faults of these queens, each a row and a column. A solution has none."""
    faults: list[str] = Work().result(subject._subject().faults([(row, column) for row, column in queens]))
    return faults
