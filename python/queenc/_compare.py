"""Experiments on encodings and solvers."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _core
from ._results import html_table
from ._subjects import Subject
from ._work import Amo, Encoding, Work

if TYPE_CHECKING:
    import threading

SHOWN = (
    "problem",
    "solver",
    "amo",
    "card",
    "pb",
    "int",
    "variables",
    "clauses",
    "solve_seconds",
    "status",
    "mark",
)


class Comparison(list[dict[str, Any]]):
    """A row for each problem, encoding and solver, as `pandas.DataFrame` takes them."""

    def __init__(self, reports: Iterable[tuple[str, str]], figures: list[str]) -> None:
        self.reports = dict(reports)
        """The command line's report, by its extension: "txt", "json", "csv", "md", "tex" or "html"."""
        self.figures = figures
        """Its plots, as SVG."""
        super().__init__(json.loads(self.reports["json"]))

    def __str__(self) -> str:
        return self.reports["txt"]

    def _repr_html_(self) -> str:
        return html_table([{column: row.get(column) for column in SHOWN} for row in self]) + "".join(
            self.figures
        )


def compare(
    problems: Subject | Iterable[Subject] | Mapping[str, Subject],
    encodings: Iterable[str | Amo | Encoding] = (),
    solvers: Iterable[str] = ("cadical",),
    *,
    solver_cmds: Iterable[str] = (),
    repeats: int | None = None,
    seed: int | None = None,
    shuffle: bool | None = None,
    presolve: bool | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    stop: threading.Event | None = None,
) -> Comparison:
    """Measures each encoding with each solver on each problem. The limits are for each run.

    An encoding is the name of one of "at most one", a function that is one, or a dict such as
    `{"card": "totalizer"}`. After Ctrl-C or `stop`, the rows that were finished are returned.
    """
    problems = [problems] if isinstance(problems, Subject) else problems
    named = problems.items() if isinstance(problems, Mapping) else [(it.name, it) for it in problems]
    work = Work({"stop": stop})
    job = _core.compare(
        [(name, subject._subject()) for name, subject in named],
        [work.with_own_encoding(it if isinstance(it, Mapping) else {"amo": it}) for it in encodings] or [{}],
        [solvers] if isinstance(solvers, str) else list(solvers),
        [solver_cmds] if isinstance(solver_cmds, str) else list(solver_cmds),
        {
            "repeats": repeats,
            "seed": seed,
            "shuffle": shuffle,
            "presolve": presolve,
            "time_limit": time_limit,
            "memory_limit": memory_limit,
        },
    )
    try:
        return Comparison(*work.next(job, "done")[1])
    except KeyboardInterrupt:
        work.cancel(job)
        return Comparison(*work.next(job, "done")[1])
    finally:
        job.close()
