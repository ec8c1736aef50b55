"""queenc as a solver for CPMpy: `CPM_queenc(model).solve()`.

queenc takes nested expressions, and its global constraints under any connective, so nothing is flattened.
"""

from __future__ import annotations

import functools
import operator
import time
from collections.abc import Callable, Iterable
from typing import Any

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.globalconstraints import DirectConstraint
from cpmpy.expressions.utils import flatlist, is_any_list
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus
from cpmpy.transformations.decompose_global import decompose_in_tree, decompose_objective
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.negation import push_down_negation, push_down_negation_objective
from cpmpy.transformations.normalize import toplevel_list
from cpmpy.transformations.safening import no_partial_functions, safen_objective

import queenc
from queenc import Expr, Solution, _core

__all__ = ["CPM_queenc"]

POSTED = "model"
"""The one name of all that is not assumed."""


def _number(value: Any) -> Expr:
    """An expression even for a constant, on which Python's own operators would mean something else."""
    return value if isinstance(value, Expr) else _core.total([value])


def _ending(starts: Any, durations: Any, ends: Any, present: Any = None) -> Expr:
    """The tasks that are present have no negative duration, and end where they should."""
    parts = [_number(duration) >= 0 for duration in durations]
    for task, end in enumerate(ends[0] if ends else ()):
        parts[task] &= _number(starts[task]) + durations[task] == end
    return queenc.all_of(parts if present is None else queenc.array(present).implies(parts))


def _cumulative(starts: Any, durations: Any, *rest: Any, present: Any = None) -> Expr:
    *ends, demands, capacity = rest
    lasting = durations if present is None else queenc.array(durations) * present
    fits = queenc.cumulative(starts, lasting, demands, capacity, present=present)
    return fits & _ending(starts, durations, ends, present)


def _no_overlap(starts: Any, durations: Any, *ends: Any, present: Any = None) -> Expr:
    return queenc.disjunctive(starts, durations, present=present) & _ending(starts, durations, ends, present)


OPERATORS: dict[str, Callable[..., Expr]] = {
    "and": queenc.all_of,
    "or": queenc.any_of,
    "not": lambda part: ~queenc.all_of(part),
    "->": lambda premise, consequence: queenc.all_of(premise).implies(consequence),
    "sum": lambda *items: _core.total(list(items)),
    "wsum": lambda weights, items: _core.total(list(map(operator.mul, weights, items))),
    "sub": lambda left, right: _number(left) - right,
    "-": lambda item: -_number(item),
    "==": lambda left, right: _number(left) == right,
    "!=": lambda left, right: _number(left) != right,
    "<": lambda left, right: _number(left) < right,
    "<=": lambda left, right: _number(left) <= right,
    ">": lambda left, right: _number(left) > right,
    ">=": lambda left, right: _number(left) >= right,
}

GLOBALS: dict[str, Callable[..., Expr]] = {
    "abs": lambda item: abs(_number(item)),
    "alldifferent": queenc.all_different,
    "circuit": lambda *successors: queenc.circuit(successors),
    "cumulative": _cumulative,
    "cumulative_optional": lambda *lists: _cumulative(*lists[:-1], present=lists[-1]),
    "div": _core.truncated_quotient,
    "element": _core.element,
    "gcc": lambda items, values, counts: _core.cardinality(items, list(zip(values, counts, strict=True))),
    "indomain": lambda item, values: _number(item).one_of(values),
    "inverse": queenc.inverse,
    "lex_less": queenc.lex_less,
    "lex_lesseq": queenc.lex_lesseq,
    "max": queenc.maximum,
    "min": queenc.minimum,
    "mod": _core.truncated_remainder,
    "mul": lambda left, right: _number(left) * right,
    "negative_table": lambda items, rows: ~queenc.table(items, rows),
    "no_overlap": _no_overlap,
    "no_overlap_optional": lambda *lists: _no_overlap(*lists[:-1], present=lists[-1]),
    "regular": queenc.regular,
    "table": queenc.table,
    "xor": lambda *parts: functools.reduce(operator.xor, map(queenc.all_of, parts)),
}


class CPM_queenc(SolverInterface):
    """CPMpy's interface to queenc. Keyword arguments of `solve` and `solveAll` are queenc's options."""

    supported_global_constraints = supported_reified_global_constraints = frozenset(GLOBALS)

    @staticmethod
    def supported() -> bool:
        return True

    @classmethod
    def version(cls) -> str:
        return queenc.__version__

    def __init__(self, cpm_model: Any = None, subsolver: str | None = None) -> None:
        self._model = queenc.Model()
        self._posted: list[Expr] = []
        self._objective: Expr | None = None
        self._refuted: list[Any] | None = None
        super().__init__("queenc", cpm_model, subsolver)  # type: ignore[no-untyped-call]

    @property
    def native_model(self) -> queenc.Model:
        """The `queenc.Model`."""
        return self._model

    def solver_var(self, cpm_var: Any) -> Any:
        """The variable of queenc's. Those that CPMpy makes up are helpers, so they never inflate a count."""
        if isinstance(cpm_var, NegBoolView):
            return ~self.solver_var(cpm_var._bv)
        if not isinstance(cpm_var, _NumVarImpl):
            return cpm_var
        if (name := cpm_var.name) not in self._varmap:
            bounds = None if cpm_var.is_bool() else (cpm_var.lb, cpm_var.ub)
            if cpm_var not in self.user_vars:
                self._varmap[name] = self._model.helper(bounds)
            else:
                self._varmap[name] = (
                    self._model.integer(*bounds, name) if bounds else self._model.boolean(name)
                )
        return self._varmap[name]

    def _translated(self, expr: Any) -> Any:
        if isinstance(expr, _NumVarImpl):
            return self.solver_var(expr)
        if isinstance(expr, BoolVal):
            return bool(expr.value())
        if is_any_list(expr):
            return [self._translated(item) for item in expr]
        if not isinstance(expr, Expression):
            return expr
        if (
            isinstance(expr, DirectConstraint)
            or (build := OPERATORS.get(expr.name, GLOBALS.get(expr.name))) is None
        ):
            raise NotSupportedError(f"queenc has no constraint or function `{expr.name}`")
        arguments = self._translated(expr.args)
        if getattr(expr, "closed", False):
            return build(*arguments) & queenc.all_of(_number(it).one_of(arguments[1]) for it in arguments[0])
        return build(*arguments)

    def transform(self, cpm_expr: Any) -> list[Expression]:
        """Decomposes the global constraints that queenc lacks."""
        safe = push_down_negation(no_partial_functions(toplevel_list(cpm_expr)))
        known = self.supported_global_constraints
        return decompose_in_tree(safe, supported=known, supported_reified=known, csemap=self._csemap)

    def _post(self, constraints: Any) -> None:
        conditions = self._translated(self.transform(constraints))
        self._model.add(conditions, POSTED)
        self._posted += conditions

    def add(self, cpm_expr: Any) -> CPM_queenc:
        """Posts constraints, for good."""
        get_variables(cpm_expr, collect=self.user_vars)
        self._post(cpm_expr)
        return self

    def objective(self, expr: Any, minimize: bool) -> None:
        """Replaces the objective."""
        if type(expr).__name__ == "FloatSum":
            raise NotSupportedError("queenc takes integer objectives only")
        get_variables(expr, collect=self.user_vars)
        known = self.supported_global_constraints
        safe, safening = safen_objective(expr)
        plain, defining = decompose_objective(push_down_negation_objective(safe), known, known, self._csemap)
        self._post(safening + defining)
        self._objective = _number(self._translated(plain))
        (self._model.minimize if minimize else self._model.maximize)(self._objective)

    def has_objective(self) -> bool:
        return self._objective is not None

    def solution_hint(self, cpm_vars: Any, vals: Any) -> None:
        """Where the next searches start."""
        variables, values = flatlist(cpm_vars), flatlist(vals)
        get_variables(variables, collect=self.user_vars)
        self._model.hint(self.solver_vars(variables), values)

    def _prepare(self, time_limit: float | None, assumptions: list[Any]) -> queenc.Model:
        if time_limit is not None and time_limit <= 0:
            raise ValueError("Time limit must be positive")
        get_variables(assumptions, collect=self.user_vars)
        self.solver_vars(sorted(self.user_vars, key=str))
        model = self._model.copy() if assumptions else self._model
        for position, assumption in enumerate(assumptions):
            model.add(self._translated(assumption), str(position))
        return model

    def _take(self, solution: Solution | None) -> None:
        for variable in self.user_vars:
            variable._value = None if solution is None else solution[self._varmap[variable.name]]
        self.objective_value_ = (
            None if solution is None or self._objective is None else int(solution[self._objective])
        )

    def _conclude(self, exit_status: ExitStatus, started: float) -> None:
        self.cpm_status = SolverStatus(self.name)
        self.cpm_status.exitstatus = exit_status
        self.cpm_status.runtime = self.cpm_status.solve_time = time.perf_counter() - started

    def solve(
        self,
        time_limit: float | None = None,
        assumptions: Iterable[Any] | None = None,
        display: Any = None,
        **options: Any,
    ) -> bool:
        """Solves, with the Boolean variables in `assumptions` true. `display` is shown each better solution."""

        def show(solution: Solution) -> None:
            self._take(solution)
            self.print_display(display)

        started, assumed = time.perf_counter(), [] if assumptions is None else list(assumptions)
        model = self._prepare(time_limit, assumed)
        answer = queenc.solve(
            model, time_limit=time_limit, on_solution=None if display is None else show, **options
        )
        self._take(answer or None)
        self._refuted = assumed if answer.status == "infeasible" else None
        verdicts = {"optimal": ExitStatus.OPTIMAL, "infeasible": ExitStatus.UNSATISFIABLE}
        self._conclude(
            verdicts.get(answer.status, ExitStatus.FEASIBLE if answer else ExitStatus.UNKNOWN), started
        )
        return bool(answer)

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        **options: Any,
    ) -> int:
        """Finds every solution, or every optimal one, and returns their number. The model is not changed."""
        started, found, is_whole = time.perf_counter(), 0, False
        model = self._prepare(time_limit, [])
        self._take(None)
        try:
            for solution in queenc.solutions(model, time_limit=time_limit, **options):
                found += 1
                self._take(solution)
                self.print_display(display)
                if found == solution_limit:
                    break
            else:
                is_whole = True
        except queenc.StoppedError:
            pass
        if is_whole:
            self._conclude(ExitStatus.OPTIMAL if found else ExitStatus.UNSATISFIABLE, started)
        else:
            self._conclude(ExitStatus.FEASIBLE if found else ExitStatus.UNKNOWN, started)
        return found

    def get_core(self) -> list[Any]:
        """A minimal set of the last call's assumptions that cannot hold together."""
        if self._refuted is None:
            raise AssertionError("get_core needs a call of solve that found no solution")
        model = self._prepare(None, self._refuted).copy()
        # As one constraint, so that no time goes to finding which parts of it matter.
        if self._posted:
            model.remove(POSTED)
            model.add(queenc.all_of(self._posted), POSTED)
        names = {name for _, name in queenc.explain(model).conflict or ()}
        return [assumption for position, assumption in enumerate(self._refuted) if str(position) in names]
