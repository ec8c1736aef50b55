"""Data, exports, proofs, notebooks and the command."""

import gzip
import json
import subprocess
import sys
import sysconfig
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import queenc

COMMAND = Path(sysconfig.get_path("scripts"), "queenc")
COST = [[4, 1, 3], [2, 0, 5], [3, 2, 2]]
ASSIGNMENT = """param cost: table  var job[1..3]: 1..3
constraint once: all_different(job)  minimize sum(i in 1..3) cost[i, job[i]]"""


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "cost",
    [
        COST,
        np.array(COST),
        np.array(COST, dtype=float),
        [[Decimal(cell) for cell in row] for row in COST],
        pd.DataFrame(COST),
        pd.DataFrame(COST, index=["Ana", "Bo, Jr.", "Çem"], columns=["cut", "weld", "paint"]),
    ],
)
def test_every_form_of_a_table_is_the_same_table(cost):
    answer = queenc.solve(queenc.parse(ASSIGNMENT, cost=cost))
    assert (answer.objective, answer["job"]) == (5, {1: 2, 2: 1, 3: 3})


@pytest.mark.parametrize("hole", [np.array, pd.DataFrame])
def test_a_missing_value_is_refused(hole):
    with pytest.raises(queenc.InputError):
        queenc.parse(ASSIGNMENT, cost=hole([[4, 1, 3], [2, np.nan, 5], [3, 2, 2]]))


def test_files_are_read(tmp_path):
    texts = {
        "m.qc": ASSIGNMENT,
        "d.json": json.dumps({"cost": COST}),
        "cost.csv": "4,1,3\n2,0,5\n3,2,2\n",
        "m.fzn": "var 1..5: x :: output_var;\nconstraint int_lt(2, x);\nsolve satisfy;\n",
        "f.cnf": "p cnf 2 1\n1 2 0\n",
        "b.toml": 'n = 8\npins = ["b4", "d5"]\n',
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    assert queenc.solve(queenc.load(tmp_path / "m.qc", tmp_path / "d.json")).objective == 5
    assert queenc.solve(queenc.load(tmp_path / "m.qc", cost=tmp_path / "cost.csv")).objective == 5
    assert [queenc.count(queenc.load(tmp_path / name)) for name in ["m.fzn", "f.cnf", "b.toml"]] == [3, 3, 2]


def test_a_hint_is_where_the_search_starts():
    model = queenc.Model()
    x = model.integers(3, 0, 1000, "x")
    model.add(x.sum() >= 500)
    earlier = model.copy()
    earlier.add(x == [123, 456, 789])
    assert queenc.solve(model, hint=queenc.solve(earlier), threads=1)[x] == [123, 456, 789]
    model.hint(x, [700, 77, 7])
    assert queenc.solve(model, threads=1)[x] == [700, 77, 7]


def test_an_export_is_the_commands_and_holds_the_clauses(tmp_path):
    problem = queenc.Problem(8, pins=["b4"])
    size = queenc.export(problem, tmp_path / "ours.cnf.gz", amo="ladder")
    run("export", "8", "--pin", "b4", "--amo", "ladder", "-o", tmp_path / "theirs.cnf")
    text = (tmp_path / "theirs.cnf").read_text()
    assert gzip.decompress((tmp_path / "ours.cnf.gz").read_bytes()).decode() == text
    written = [[int(lit) for lit in line.split()[:-1]] for line in text.splitlines() if line[0] not in "cp"]
    assert queenc.clauses(problem, amo="ladder") == written and size.clauses == len(written)


def test_a_proof_is_written_only_with_a_refutation(tmp_path):
    assert queenc.solve(queenc.Problem(6), proof=tmp_path / "none.drat")
    assert queenc.solve(queenc.Problem(6, pins=["a1"]), proof=tmp_path / "p.lrat").evidence == "proof"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["p.lrat", "p.lrat.cnf"]
    run("verify", tmp_path / "p.lrat", "--against", tmp_path / "p.lrat.cnf")


def test_a_generated_board_has_one_solution_which_verifies():
    puzzle = queenc.generate(8, seed=1)
    (solution,) = queenc.solutions(puzzle)
    assert queenc.verify(puzzle, solution.queens) == [] and queenc.verify(queenc.Problem(2), [(1, 1), (2, 2)])


def test_notebooks_get_pictures_and_names_stay_text():
    board = queenc.Problem(6, pins=["a1"])
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg")
    assert (
        "<svg" in queenc.explain(board)._repr_html_()
        and "<svg" in queenc.solve(queenc.Problem(6))._repr_html_()
    )
    model = queenc.Model("<b>")
    model.add(model.boolean("<b>"), "<b>")
    pages = [queenc.solve(model)._repr_html_(), queenc.compare(model, repeats=1)._repr_html_()]
    model.add(False, "<b>")
    assert all(
        "&lt;b&gt;" in page and "<b>" not in page for page in [*pages, queenc.explain(model)._repr_html_()]
    )


def test_an_encoding_of_ones_own_is_compared():
    def pairs(lits, fresh):
        return [[-a, -b] for a in lits for b in lits if a < b]

    rows = pd.DataFrame(queenc.compare(queenc.Problem(6), ["pairwise", "ladder", pairs], repeats=1))
    assert set(rows.status) == {"solved"} and set(rows.amo) == {"pairwise", "ladder"}
    assert rows.set_index("amo").same_formula["pairwise"] == "pairs"


def test_the_command_can_start_itself_again():
    arguments = ["compare", "6", "--amo", "ladder", "--solver", "cadical", "--repeats", "1", "--json"]
    assert [row["status"] for row in json.loads(run(*arguments))] == ["solved"]
    assert (
        subprocess.run(
            [sys.executable, "-m", "queenc", "solve", "3"], check=False, capture_output=True
        ).returncode
        == 1
    )
