"""The examples of the manual and the README run as they are written."""

import doctest
import re
from pathlib import Path

import pytest

import queenc

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    assert examples
    exec(compile("\n".join(examples), page, "exec"), {})  # noqa: S102


def test_the_package_shows_a_true_example_and_documents_every_name():
    assert doctest.testmod(queenc) == (0, 2)
    assert [name for name in queenc.__all__ if not getattr(queenc, name).__doc__] == []
