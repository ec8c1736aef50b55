"""Formulas for other solvers, and the way back from their answers."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._results import Answer, Solution
from ._subjects import Subject
from ._work import ExportOptions, StrPath, Work, writable

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Size(NamedTuple):
    """Of a formula. In an integer program, clauses are rows and literals are nonzeros."""

    variables: int
    auxiliary: int
    clauses: int
    literals: int


def export(
    subject: Subject, path: StrPath, format: str | None = None, **options: Unpack[ExportOptions]
) -> Size:
    """Writes the file that `queenc export` would, whole or not at all. Its name tells the format."""
    work = Work(options)
    size, warning = work.result(_core.export(subject._subject(), work.settings, writable(path), format))
    if warning is not None:
        warnings.warn(warning, stacklevel=2)
    return Size(*size)


def clauses(subject: Subject, **options: Unpack[ExportOptions]) -> list[list[int]]:
    """The clauses of its DIMACS export, as PySAT takes them."""
    work = Work(options)
    made: list[list[int]] = work.result(_core.clauses(subject._subject(), work.settings))
    return made


def decode(subject: Subject, model: Iterable[int], **options: Unpack[ExportOptions]) -> Solution:
    """Checks a SAT solver's model of the `clauses` that were made with the same options."""
    work = Work(options)
    return Solution(work.result(_core.decode(subject._subject(), work.settings, list(model))))


def decode_files(exported: StrPath, answer: StrPath) -> Answer:
    """Checks a solver's answer to an export, as `queenc decode` does."""
    return Answer._of(Work().result(_core.decode_files(exported, answer)))
