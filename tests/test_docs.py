"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from helpers import run_cli, run_python

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def commands(page):
    lines = blocks(page, "sh").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("lbpkit ")]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") or commands(page)],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path):
    run_cli("demo", "--keep", "textures", cwd=tmp_path)
    for arguments in commands(page):
        assert run_cli(*arguments, cwd=tmp_path).returncode == 0, arguments
    run_python(blocks(page, "python"), cwd=tmp_path)


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
