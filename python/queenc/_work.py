"""Options, and waiting for the thread that does the work."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from . import _core
from ._errors import InputError, StoppedError

if TYPE_CHECKING:
    import threading

    from ._results import Solution

StrPath = str | os.PathLike[str]

Amo = Callable[[list[int], Callable[[], int]], Iterable[Iterable[int]]]
"""An encoding of "at most one": it takes literals and a maker of fresh variables, and gives clauses."""

POLL_SECONDS = 0.05
GRACE_SECONDS = 0.4
"""How long the work gets to stop by itself, before it is left to end unheard."""


class Progress(NamedTuple):
    """How far a long step has come."""

    step: str
    done: int
    total: int


class Encoding(TypedDict, total=False):
    """How constraints become clauses, by the names of the command line."""

    amo: str | Amo
    diagonal_amo: str
    group_size: int
    card: str
    pb: str
    int: str


class Limits(Encoding, total=False):
    """When to stop: after seconds, after so many more bytes, or once another thread sets an event."""

    time_limit: float | None
    memory_limit: int | None
    stop: threading.Event | None


class Options(Limits, total=False):
    """How to solve."""

    solver: str
    solver_cmd: str
    presolve: bool
    seed: int | None
    threads: int | None
    gap: float | None
    lex_first: bool
    unique: bool
    hint: Solution | StrPath | None
    on_progress: Callable[[Progress], object] | None
    on_note: Callable[[str], object] | None


class ExportOptions(Limits, total=False):
    """How to make a formula."""

    presolve: bool
    break_symmetry: bool
    seed: int | None
    bound: int | None
    relax: bool
    annotate: bool


class Work:
    """One call. Its callbacks all run on the calling thread, save an encoding of one's own."""

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        self._failures: list[BaseException] = []
        self._due_since: float | None = None
        self.was_cancelled = False
        self.settings = self.with_own_encoding(options or {})
        self._stop = self.settings.pop("stop", None)
        on_progress = self.settings.pop("on_progress", None)
        self.listeners: dict[str, Callable[[Any], object] | None] = {
            "progress": on_progress and (lambda news: on_progress(Progress(*news))),
            "warning": warnings.warn,
            "note": self.settings.pop("on_note", None),
        }
        if not isinstance(hint := self.settings.get("hint"), str | os.PathLike | None):
            self.settings["hint"] = hint._as_hint()

    def with_own_encoding(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options, with a function as `amo` put as the library takes it."""
        settings = dict(options)
        if not callable(amo := settings.get("amo")):
            return settings
        failures = self._failures

        def encode(count: int) -> tuple[int, list[list[int]]] | None:
            last = count

            def fresh() -> int:
                nonlocal last
                last += 1
                return last

            try:
                clauses = [list(clause) for clause in amo(list(range(1, count + 1)), fresh)]
            except BaseException as failure:  # noqa: BLE001, since the calling thread raises it
                failures.append(failure)
                return None
            return last - count, clauses

        return settings | {"amo": None, "own_amo": (getattr(amo, "__name__", "own"), encode)}

    def cancel(self, job: _core.Job) -> None:
        self.was_cancelled = True
        job.cancel()

    def next(self, job: _core.Job, *kinds: str) -> tuple[str, Any]:
        """Waits for news of one of these kinds, and tells the listeners of the others."""
        while True:
            if self._stop is not None and self._stop.is_set():
                self.cancel(job)
            if self._due_since is None and job.is_due():
                self._due_since = time.monotonic()
            try:
                news = job.next(POLL_SECONDS)
            finally:
                if self._failures:
                    raise self._failures[0] from None
            if news is None:
                if self._due_since is not None and time.monotonic() > self._due_since + GRACE_SECONDS:
                    raise StoppedError("it was interrupted" if self.was_cancelled else "a limit was reached")
            elif news[0] in kinds:
                return news
            elif listener := self.listeners.get(news[0]):
                listener(news[1])

    def result(self, job: _core.Job) -> Any:
        """What the job returns. Any exception meanwhile stops it."""
        try:
            return self.next(job, "done")[1]
        finally:
            job.close()


def writable(path: StrPath) -> Path:
    """The file that a write to `path` would reach. It is replaced in one step, which only suits a plain file."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {os.fspath(path)}: it is not a plain file")
    return target
