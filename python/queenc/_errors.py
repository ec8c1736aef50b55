"""The exceptions. A file that cannot be read or written is Python's own `OSError`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Solution


class Error(Exception):
    """What every exception of queenc's is. Its message is the command line's."""

    best: Solution | None = None
    """The best solution that `solve` had found before it failed."""


class InputError(Error, ValueError):
    """A problem, its data or an option makes no sense."""


class TooLargeError(Error):
    """The work is past a limit, or needs more memory than there is."""


class InvalidError(Error, ValueError):
    """What was given as a solution is none."""


class SolverError(Error):
    """A solver failed, or gave a wrong answer."""


class StoppedError(Error):
    """A limit or a stop ended work that has no result unless it is whole."""
