"""Solving, listing, counting and explaining."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from . import _core
from ._errors import Error, StoppedError
from ._results import Answer, Explanation, Solution, exact
from ._subjects import Subject
from ._work import Options, StrPath, Work, writable

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    subject: Subject,
    *,
    on_solution: Callable[[Solution], object] | None = None,
    on_bound: Callable[[int | Decimal], object] | None = None,
    proof: StrPath | None = None,
    **options: Unpack[Options],
) -> Answer:
    """Finds a solution, or the best one.

    Ctrl-C, a limit or `stop` ends the search, and the answer is then "unknown" with the best solution so far.
    `on_solution` hears of each better solution, and `on_bound` of each better bound. With `proof`, a checked
    proof of "infeasible" or "optimal" goes to that `.drat` or `.lrat` file, and its formula to the same name
    with `.cnf` added.
    """
    work, best, bound = Work(options), None, None
    job = _core.solve(subject._subject(), work.settings, None if proof is None else writable(proof))
    try:
        while True:
            try:
                kind, news = work.next(job, "solution", "bound", "done")
                if kind == "done":
                    return Answer._of(news)
                if kind == "solution":
                    best = news
                    if on_solution is not None:
                        on_solution(Solution(best))
                else:
                    bound = news
                    if on_bound is not None:
                        on_bound(exact(bound))
            except KeyboardInterrupt:
                if work.was_cancelled:
                    raise
                work.cancel(job)
    except StoppedError as stop:
        # One that a callback raised is the caller's.
        if not job.is_due():
            raise
        return Answer(best, ("unknown", options.get("solver", "auto"), "none", str(stop)), bound)
    except Error as error:
        error.best = None if best is None else Solution(best)
        raise
    finally:
        job.close()


def solutions(subject: Subject, **options: Unpack[Options]) -> Iterator[Solution]:
    """Every solution, or every optimal one, found as they are asked for.

    If a limit or `stop` cuts the list short, it ends in a `StoppedError`.
    """
    work, as_it_is = Work(options), subject._subject()

    def listed() -> Iterator[Solution]:
        job = _core.solutions(as_it_is, work.settings)
        try:
            while (news := work.next(job, "solution", "done"))[0] == "solution":
                yield Solution(news[1])
        finally:
            job.close()

    return listed()


def count(subject: Subject, **options: Unpack[Options]) -> int:
    """The number of solutions, or of optimal ones. A count that is cut short raises `StoppedError`."""
    work = Work(options)
    return int(work.result(_core.count(subject._subject(), work.settings)))


def explain(subject: Subject, **options: Unpack[Options]) -> Explanation:
    """Says why there is no solution or, if there is one, whether it is unique."""
    work = Work(options)
    return Explanation(*work.result(_core.explain(subject._subject(), work.settings)))
