"""Work can be stopped, and nothing ends the interpreter."""

import _thread
import itertools
import signal
import threading

import pytest

import queenc


@pytest.fixture
def armies():
    """Solutions come at once, and a proof takes years."""
    return queenc.load("peaceable", n=16)


def test_another_thread_runs_and_can_stop_the_search(armies):
    found, stop = threading.Event(), threading.Event()
    threading.Thread(target=lambda: found.wait() and stop.set(), daemon=True).start()
    answer = queenc.solve(armies, stop=stop, on_solution=lambda _: found.set())
    assert answer and (answer.status, answer.reason) == ("unknown", "it was interrupted")


@pytest.fixture
def hears_ctrl_c():
    """A background job ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("hears_ctrl_c")
def test_ctrl_c_keeps_the_best_solution(armies):
    heard = []

    def interrupt_once(solution):
        heard.append(solution.objective)
        if len(heard) == 1:
            _thread.interrupt_main()

    answer = queenc.solve(armies, on_solution=interrupt_once)
    assert answer.status == "unknown" and answer.objective >= heard[0]


@pytest.mark.parametrize("solver", ["auto", "varisat", "microlp"])
def test_a_time_limit_ends_any_solver(armies, solver):
    assert queenc.solve(armies, solver=solver, time_limit=0.2).status == "unknown"


def test_an_exception_in_a_callback_comes_out(armies):
    with pytest.raises(ZeroDivisionError):
        queenc.solve(armies, on_solution=lambda _: 1 // 0)
    with pytest.raises(ZeroDivisionError):
        queenc.clauses(queenc.Problem(8), amo=lambda lits, fresh: 1 // 0)


def test_what_is_cut_short_never_passes_for_whole():
    with pytest.raises(queenc.StoppedError):
        queenc.count(queenc.Problem(22), time_limit=0.1)
    with pytest.raises(queenc.StoppedError):
        list(queenc.solutions(queenc.Problem(22), time_limit=0.1))


def test_solutions_are_found_as_they_are_asked_for():
    first = itertools.islice(queenc.solutions(queenc.Problem(22)), 3)
    assert len({tuple(solution.queens) for solution in first}) == 3


def test_a_memory_limit_refuses_what_would_not_fit():
    with pytest.raises(queenc.TooLargeError, match="memory"):
        queenc.clauses(queenc.Problem(500), amo="pairwise", memory_limit=64 << 20)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: queenc.Problem(-1), queenc.InputError, "size"),
        (lambda: queenc.Problem(10**12), queenc.TooLargeError, "limit"),
        (lambda: queenc.Problem(8, pins=["z9"]), queenc.InputError, "z9"),
        (lambda: queenc.Problem(8, pins=[(0, 1)]), queenc.InputError, "0"),
        (lambda: queenc.load("peacable"), queenc.InputError, "peaceable"),
        (lambda: queenc.load("peaceable", m=3), queenc.InputError, "`m`"),
        (lambda: queenc.load("missing.qc"), (OSError, queenc.InputError), "missing.qc"),
        (lambda: queenc.parse("var x: 0..3\nconstraint c: y > 0"), queenc.InputError, "unknown name `y`"),
        (lambda: queenc.parse("constraint c: " + "(" * 100_000), queenc.Error, "."),
        (lambda: queenc.solve(queenc.Problem(8), solver="cadicl"), queenc.InputError, "cadical"),
        (lambda: queenc.solve(queenc.Problem(8), timeout=1), TypeError, "timeout"),
        (lambda: queenc.solve(queenc.Problem(8), time_limit=float("nan")), ValueError, "time limit"),
        (lambda: queenc.solve(queenc.Problem(3))["q"], queenc.InputError, "infeasible"),
        (lambda: queenc.decode(queenc.Problem(4), [1, 2, 3]), queenc.InvalidError, "."),
        (lambda: queenc.Model().integer(3, 1), queenc.InputError, "empty"),
        (lambda: queenc.Model().booleans((10**6, 10**6)), queenc.TooLargeError, "."),
        (lambda: queenc.Model().add(queenc.routes([(0, 10**15, True)])), queenc.InputError, "nodes"),
    ],
)
def test_bad_input_is_a_typed_exception(call, error, message):
    with pytest.raises(error, match=message):
        call()
