"""A constraint solver and compiler for N-queens and models like it.

>>> import queenc
>>> queenc.count(queenc.Problem(8, pins=["b4", "d5"]))
2

A `Problem` is a board, `load` reads a model or a puzzle, and a `Model` is built in code. Each can be
given to `solve`, `solutions`, `count`, `explain`, `export`, `clauses` and `compare`.
"""

from ._array import Array, array
from ._compare import Comparison, compare
from ._core import Expr, __version__
from ._errors import Error, InputError, InvalidError, SolverError, StoppedError, TooLargeError
from ._export import Size, clauses, decode, decode_files, export
from ._functions import (
    all_different,
    all_of,
    any_of,
    bin_packing,
    cardinality,
    circuit,
    cumulative,
    disjunctive,
    if_then_else,
    inverse,
    lex_less,
    lex_lesseq,
    maximum,
    minimum,
    no_overlap,
    regular,
    routes,
    subcircuit,
    table,
)
from ._model import Model
from ._results import Answer, Explanation, Solution
from ._solving import count, explain, solutions, solve
from ._subjects import Problem, Subject, generate, load, parse, verify
from ._work import Progress

__all__ = [
    "Answer",
    "Array",
    "Comparison",
    "Error",
    "Explanation",
    "Expr",
    "InputError",
    "InvalidError",
    "Model",
    "Problem",
    "Progress",
    "Size",
    "Solution",
    "SolverError",
    "StoppedError",
    "Subject",
    "TooLargeError",
    "__version__",
    "all_different",
    "all_of",
    "any_of",
    "array",
    "bin_packing",
    "cardinality",
    "circuit",
    "clauses",
    "compare",
    "count",
    "cumulative",
    "decode",
    "decode_files",
    "disjunctive",
    "explain",
    "export",
    "generate",
    "if_then_else",
    "inverse",
    "lex_less",
    "lex_lesseq",
    "load",
    "maximum",
    "minimum",
    "no_overlap",
    "parse",
    "regular",
    "routes",
    "solutions",
    "solve",
    "subcircuit",
    "table",
    "verify",
]
