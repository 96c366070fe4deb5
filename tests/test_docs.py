"""Every example in the manual and in the docstrings."""

import doctest
import importlib
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from manual import FLAGS, ROOT, blocks, run_console
from rparity.catalogue import REFERENCES, libraries
from rparity.catalogue.metrics import TEXTBOOK_METRICS
from rparity_fixtures import read_fixtures

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


@pytest.fixture
def example(project):
    shutil.copytree(ROOT / "examples" / "airquality", project, dirs_exist_ok=True)
    return project


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.needs("R")] * ("--live" in "".join(shown)))
        for page in PAGES
        if (shown := blocks(page, "console"))
    ],
)
def test_commands_print_what_is_shown(page, example):
    if page.name == "porting.md":
        shutil.rmtree("parity")
    run_console(page, example, {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"})


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python_prints_what_is_shown(page, example):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize(
    "name", ["errmetrics.textbook", "errmetrics.scoring", "errmetrics.r", "errmetrics.r.rng", "rparity.api"]
)
def test_docstrings(name, project):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert failed == 0
    assert attempted >= (len(TEXTBOOK_METRICS) if name.endswith("textbook") else 1)


def test_the_example_is_green_as_committed_without_r(rparity, example, without_r):
    without_r()
    assert rparity("verify").status == 0


def test_the_fixture_file_that_is_shown_works(rparity):
    Path("mine.json").write_text(*blocks(DOCS / "file-formats.md", "json"))
    assert read_fixtures(Path("mine.json"))[0].id == "gap"
    ran = rparity("verify errmetrics.r.metrics:mae --against Metrics::mae --cases mine.json")
    assert ran.output.startswith("PARITY: your data: all 1 agree")


@pytest.mark.needs("R:MLmetrics")
def test_a_function_is_added_as_shown(rparity, monkeypatch):
    reference = eval(*blocks(DOCS / "architecture.md", "python"), vars(libraries.mlmetrics))
    monkeypatch.setitem(REFERENCES, reference.name, reference)
    assert rparity(f"record {reference.name} --output new").status == 0
    assert rparity(f"check {reference.name} --live --fuzz 100 --recordings new").status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"(?<!\\)\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / file).exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in (page.parent / file).read_text().lower()
