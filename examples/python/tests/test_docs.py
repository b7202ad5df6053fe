import doctest
import re
from pathlib import Path

import hyperlz
import numpy as np
import pytest

REPOSITORY = Path(__file__).parents[3]


@pytest.mark.parametrize("name", hyperlz.__all__)
def test_docstring_examples(name):
    assert getattr(hyperlz, name).__doc__
    for test in doctest.DocTestFinder().find(getattr(hyperlz, name), globs={"np": np, name: getattr(hyperlz, name)}):
        assert doctest.DocTestRunner().run(test).failed == 0


def guide_programs(page):
    """The Python blocks of each section, joined."""
    if not (REPOSITORY / page).exists():
        return []
    sections = (REPOSITORY / page).read_text().split("\n## ")
    programs = {
        text.partition("\n")[0]: "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)) for text in sections
    }
    return [pytest.param(program, id=title) for title, program in programs.items() if program]


@pytest.mark.parametrize("program", guide_programs("README.md") + guide_programs("docs/python.md"))
def test_guides_print_what_their_comments_say(program, capsys, monkeypatch, tmp_path):
    if "import torch" in program:
        pytest.importorskip("torch")
        if not hyperlz.gpu_count():
            pytest.skip("no GPU")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(REPOSITORY / "examples")
    exec(program, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*\)  # (.*)$", program, re.MULTILINE)
