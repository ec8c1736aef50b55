"""Builds N-queens in highspy from arrays, its quickest way, writes it as LP and prints the seconds."""

import sys
import tempfile
import time
from pathlib import Path

import highspy
import numpy as np


def export(n: int, path: Path) -> None:
    squares = np.arange(n * n, dtype=np.int32).reshape(n, n)
    offsets = range(2 - n, n - 1)
    lines = [*squares, *squares.T]
    lines += [board.diagonal(k) for board in (squares, squares[::-1]) for k in offsets]
    columns = np.concatenate(lines)
    starts = np.cumsum([0] + [len(line) for line in lines[:-1]], dtype=np.int32)
    lower = np.where(np.arange(len(lines)) < 2 * n, 1.0, -highspy.kHighsInf)

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.addVars(n * n, np.zeros(n * n), np.ones(n * n))
    highs.changeColsIntegrality(n * n, squares.ravel(), np.ones(n * n, dtype=np.uint8))
    highs.addRows(
        len(lines), lower, np.ones(len(lines)), len(columns), starts, columns, np.ones(len(columns))
    )
    if highs.writeModel(str(path)) == highspy.HighsStatus.kError:
        sys.exit("highspy could not write the model")


with tempfile.TemporaryDirectory() as folder:
    # HiGHS takes the format from the name.
    link = Path(folder) / "queens.lp"
    link.symlink_to("/dev/null")
    start = time.perf_counter()
    export(int(sys.argv[1]), link)
    print(time.perf_counter() - start)
