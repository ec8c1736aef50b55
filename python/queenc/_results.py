"""Solutions, answers and explanations."""

from __future__ import annotations

import functools
import html
import json
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from . import _core
from ._array import Array
from ._core import Expr
from ._errors import InputError

SHOWN_ROWS = 200


def exact(text: str) -> Any:
    """JSON, whose decimals stay exact."""
    return json.loads(text, parse_float=Decimal)


def html_table(rows: Sequence[Mapping[str, Any]]) -> str:
    """The first rows, without the columns that are empty."""
    columns = [column for column in (rows[0] if rows else ()) if any(row[column] is not None for row in rows)]

    def line(tag: str, cells: Iterable[Any]) -> str:
        texts = ("" if it is None else f"{it:.4g}" if isinstance(it, float) else str(it) for it in cells)
        return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line("td", (row[column] for column in columns)) for row in rows[:SHOWN_ROWS])
    rest = f"<p>and {len(rows) - SHOWN_ROWS} more rows</p>" if len(rows) > SHOWN_ROWS else ""
    return f"<table>{line('th', columns)}{body}</table>{rest}"


class Solution:
    """Values that the checker has held against their problem.

    `solution[x]` is the value of a variable or an expression, nested lists for an array or a list of them,
    and None for an expression that has no value. `solution["x"]` is a variable by its name: one value, or a
    dict by index.
    """

    def __init__(self, core: _core.Solution | None) -> None:
        self._core = core

    def _found(self) -> _core.Solution:
        if self._core is None:
            raise InputError(f"there is no solution to read: {self._headline()}")
        return self._core

    @functools.cached_property
    def _facts(self) -> Any:
        return exact(self._found().json())

    def _as_hint(self) -> _core.Source | None:
        return None if self._core is None else ("hint.json", self._core.json())

    @property
    def queens(self) -> list[tuple[int, int]] | None:
        """The row and column of each queen, counted from 1, if it is a board."""
        return None if self._core is None else self._core.queens()

    @property
    def objectives(self) -> list[int | Decimal]:
        """The value of each objective, in order."""
        return [] if self._core is None else list(exact(self._core.objectives()))

    @property
    def objective(self) -> int | Decimal | None:
        """The value of the first objective."""
        return next(iter(self.objectives), None)

    @property
    def broken(self) -> list[dict[str, Any]]:
        """The soft constraints that it breaks, each with its `name`, `index` and `cost`."""
        return list(self._facts.get("broken", ()))

    @functools.cached_property
    def values(self) -> dict[str, Any]:
        """Every variable by its name."""

        def by_index(entries: list[dict[str, Any]]) -> Any:
            values = {tuple(entry["index"]): entry["value"] for entry in entries}
            return values.get(
                (), {index[0] if len(index) == 1 else index: it for index, it in values.items()}
            )

        return {name: by_index(entries) for name, entries in self._facts.get("values", {}).items()}

    def table(self) -> list[dict[str, Any]]:
        """The rows that `-o plan.csv` would write, as `pandas.DataFrame` takes them."""
        table = exact(self._found().table())
        return [dict(zip(table["header"], row, strict=True)) for row in table["rows"]]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self.values[key]
        if isinstance(key, Mapping):
            return {name: self[item] for name, item in key.items()}
        if isinstance(key, Iterable):
            return [self[item] for item in (key.tolist() if isinstance(key, Array) else key)]
        value = self._found().evaluate(key)
        return bool(value) if value is not None and isinstance(key, Expr) and key.is_condition else value

    __iter__ = None

    def _headline(self) -> str:
        return ", ".join(["solution", *(f"objective {value}" for value in self.objectives)])

    def __repr__(self) -> str:
        return f"<{self._headline()}>"

    def __str__(self) -> str:
        return (self._core.text().rstrip() + "\n" if self._core else "") + self._headline()

    def svg(self) -> str | None:
        """Its picture, if it has one."""
        return None if self._core is None else self._core.svg()

    def _repr_html_(self) -> str:
        body = "" if self._core is None else self.svg() or html_table(self.table())
        return f"{body}<p>{html.escape(self._headline())}</p>"


class Answer(Solution):
    """What `solve` found. It is true if it has a solution, and then reads as that `Solution`."""

    status: str
    """"solved", "optimal", "infeasible" or "unknown". After a stop it is unknown, with the best so far."""
    solver: str
    evidence: str
    """What the status rests on, such as "checked" or "proof"."""
    reason: str | None
    """Why it stopped, or why there is plainly no solution."""
    bound: int | Decimal | None
    """No solution has a better first objective."""

    def __init__(self, core: _core.Solution | None, verdict: _core.Verdict, bound: str | None) -> None:
        super().__init__(core)
        self.status, self.solver, self.evidence, self.reason = verdict
        self.bound = self.objective if self.status == "optimal" else None if bound is None else exact(bound)

    @staticmethod
    def _of(core: _core.Answer) -> Answer:
        return Answer(core.solution(), core.verdict(), core.bound())

    def __bool__(self) -> bool:
        return self._core is not None

    def _headline(self) -> str:
        facts = [self.status, *(f"objective {value}" for value in self.objectives), f"by {self.solver}"]
        return ", ".join(facts) + (f": {self.reason}" if self.reason else "")


class Explanation:
    """Why there is no solution, or how much freedom the solutions have.

    A part is a pair such as `("pin", (1, 1))` or `("constraint", "capacity")`. What does not apply, or was
    not found before a stop, is None.
    """

    def __init__(self, facts: str, picture: str | None, solution: _core.Solution | None) -> None:
        def tupled(key: str) -> Any:
            def convert(value: Any) -> Any:
                return tuple(map(convert, value)) if isinstance(value, list) else value

            return None if known.get(key) is None else [convert(item) for item in known[key]]

        known, self._picture = json.loads(facts), picture
        self.status: str = known["status"]
        self.conflict: list[tuple[str, Any]] | None = tupled("conflict")
        """Parts that cannot hold together."""
        self.instances: list[str] | None = known.get("instances")
        """The instances of those constraints that are needed, counted from 0 in a `Model`."""
        self.is_minimal: bool | None = known.get("is_minimal")
        self.reason: str | None = known.get("reason")
        self.repair: list[tuple[str, Any]] | None = tupled("repair")
        """The fewest parts to give up."""
        self.is_unique: bool | None = known.get("is_unique")
        self.always: list[tuple[int, int]] | None = tupled("always")
        """The squares that hold a queen in every solution."""
        self.sometimes: list[tuple[int, int]] | None = tupled("sometimes")
        self.solution = None if solution is None else Solution(solution)
        """A solution, or one of what the repair leaves."""

    def __str__(self) -> str:
        if self.conflict is None:
            uniqueness = {
                True: "it has one solution",
                False: "it has several solutions",
                None: "it has a solution",
            }
            return (
                uniqueness[self.is_unique]
                if self.solution is not None
                else "it was stopped before it could tell"
            )
        lists = {
            "these cannot hold together": [f"{kind} {what}" for kind, what in self.conflict],
            "in these instances": self.instances,
            "it is enough to give up": [f"{kind} {what}" for kind, what in self.repair or ()],
        }
        lines = [f"{title}: {', '.join(items)}" for title, items in lists.items() if items]
        return "\n".join(["no solution" + (f": {self.reason}" if self.reason else ""), *lines])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"{self._picture or ''}<pre>{html.escape(str(self))}</pre>"
