"""Every example in the manual and in the docstrings."""

import doctest
import importlib
import json
import math
import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest

from manual import FLAGS, ROOT, blocks, run_console
from rparity.catalogue import REFERENCES, libraries
from rparity.catalogue.metrics import TEXTBOOK_METRICS
from rparity.commands.verify.settings import Pair
from rparity.core.traits import TAGS
from rparity.oracles import near_misses
from rparity.oracles.changes import Trap
from rparity.oracles.effort import EFFORTS
from rparity_fixtures import read_fixtures
from rparity_fixtures.files import FORMAT_VERSION

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
EXAMPLES = sorted(path.parent.name for path in ROOT.glob("examples/*/pyproject.toml"))
# Where a page's examples start, if not in examples/airquality.
FOLDERS = {"README.md": ".", "tables.md": "examples/weather"}
# A guide starts without what its own steps make.
MADE_BY = {"porting.md": ["parity"], "tables.md": ["parity", "calls"]}


@pytest.fixture
def enter(project, monkeypatch):
    """Copy the examples, and return a function that goes to a folder among them."""
    shutil.copytree(ROOT / "examples", project / "examples")
    return lambda folder: monkeypatch.chdir(project / folder)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.needs("R")] * ("--live" in "".join(shown)))
        for page in PAGES
        if (shown := blocks(page, "console"))
    ],
)
def test_commands_print_what_is_shown(page, enter):
    enter(FOLDERS.get(page.name, "examples/airquality"))
    for made in MADE_BY.get(page.name, ()):
        shutil.rmtree(made)
    run_console(
        page, Path.cwd(), {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python_prints_what_is_shown(page, enter):
    enter(FOLDERS.get(page.name, "examples/airquality"))
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize(
    "name", ["errmetrics.textbook", "errmetrics.scoring", "errmetrics.r", "errmetrics.r.rng", "rparity.api"]
)
def test_docstrings(name, project):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert failed == 0
    assert attempted >= (len(TEXTBOOK_METRICS) if name.endswith("textbook") else 1)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_green_as_committed_without_r(rparity, enter, without_r, name):
    enter(f"examples/{name}")
    without_r()
    assert rparity("verify").status == 0
    assert {json.loads(path.read_text())["version"] for path in Path("parity").iterdir()} == {FORMAT_VERSION}


def test_the_manual_has_every_tag():
    cases = (DOCS / "cases.md").read_text()
    assert [tag for tag in TAGS if f"`{tag}`" not in cases] == []


def test_the_manual_has_the_true_budgets():
    cases = (DOCS / "cases.md").read_text()
    for effort in EFFORTS:
        pace = f"{effort.slowest * 1000:g} ms" if math.isfinite(effort.slowest) else "Longer"
        assert f"| {pace} | {effort.kept} | {effort.spare} | {effort.altered_calls:,} |" in cases


def test_the_manual_has_every_setting():
    commands = (DOCS / "commands.md").read_text()
    names = [field.encode_name for field in msgspec.structs.fields(Pair)]
    assert [name for name in names if not re.search(rf"`{name}[`.]", commands)] == []


def test_the_manual_has_every_field_of_a_json_report(rparity, enter):
    enter("examples/airquality")
    [report] = json.loads(rparity("verify --format json").output)["reports"]
    formats = (DOCS / "file-formats.md").read_text()
    names = [*report, *report["causes"][0], *report["results"][0]]
    assert [name for name in names if f"`{name}`" not in formats] == []


def test_the_fixture_file_that_is_shown_works(rparity):
    Path("mine.json").write_text(*blocks(DOCS / "file-formats.md", "json"))
    assert read_fixtures(Path("mine.json"))[0].id == "gap"
    ran = rparity("verify errmetrics.r.metrics:mae --against Metrics::mae --cases mine.json")
    assert ran.output.startswith("PARITY: your data: all 1 agree")


@pytest.mark.needs("R")
def test_a_trap_is_added_as_shown(rparity, monkeypatch):
    [(name, entry)] = tomllib.loads(*blocks(DOCS / "architecture.md", "toml")).items()
    traps = {name: Trap(**entry), **near_misses.traps()}
    monkeypatch.setattr(near_misses, "traps", lambda: traps)
    Path("score.R").write_text("score <- function(obs, sim) sum(pmax(obs - sim, 0))")
    Path("port.py").write_text("import numpy as np\nscore = lambda obs, sim: np.fmax(obs - sim, 0).sum()")
    ran = rparity("verify port.py:score --against score.R:score --live --only clean missing")
    assert entry["does"] in " ".join(ran.output.split())


@pytest.mark.needs("R:MLmetrics")
def test_a_function_is_added_as_shown(rparity, monkeypatch):
    reference = eval(*blocks(DOCS / "architecture.md", "python"), vars(libraries.mlmetrics))
    monkeypatch.setitem(REFERENCES, reference.name, reference)
    assert rparity(f"record {reference.name} --output new").status == 0
    assert rparity(f"check {reference.name} --live --fuzz 100 --recordings new").status == 0


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"(?<!\\)\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
