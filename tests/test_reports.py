"""Every format tells the same verdict, and keeps users' text as text."""

import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rparity.core import progress

HOSTILE = '<script>alert(1)</script> | `x` [a](b) *b* =SUM(A1) ]]> &amp; "q" \x1b[2J'
COMMAND = "verify port.py:f --against Metrics::mae --data data.csv --actual y --predicted f --by g"


@pytest.fixture(autouse=True)
def hostile(project):
    Path("port.py").write_text(f"def f(actual, predicted): raise ValueError({HOSTILE!r})")
    quoted = HOSTILE.replace('"', '""')
    Path("data.csv").write_text(f'g,y,f\n"{quoted}",1,2\n')


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data


def report(rparity, format_, more=""):
    assert rparity(f"{COMMAND} --format {format_} --output report {more}").status == 1
    text = Path("report").read_text()
    assert "\x1b" not in text
    return text


def test_text(rparity):
    assert "<script>alert(1)</script>" in report(rparity, "text")


def test_json(rparity):
    content = json.loads(report(rparity, "json"))
    assert content["verdict"] == "mismatch"
    assert content["reports"][0]["results"][0]["id"].endswith(HOSTILE)


def test_junit(rparity):
    [suite] = ElementTree.fromstring(report(rparity, "junit"))
    assert int(suite.get("failures")) == len(suite.findall("testcase/failure")) > 50
    assert "<script>alert(1)</script>" in suite[1].get("name")


def test_html_is_a_whole_sign_off_page(rparity):
    page = Page(report(rparity, "html", "--accept 'percent=<b>meant</b>'"))
    assert not page.tags & {"script", "link", "img", "src", "b"}
    for shown in (
        HOSTILE[:-4],
        "MISMATCH",
        "Metrics 0.1.4",
        "Tolerance",
        "Why they differ",
        "Not tested",
        "<b>meant</b>",
    ):
        assert shown in page.text


@pytest.mark.needs("markdown_it")
def test_markdown(rparity):
    from markdown_it import MarkdownIt

    page = Page(MarkdownIt("commonmark").enable("table").render(report(rparity, "markdown")))
    assert not page.tags & {"script", "a", "em"}
    assert f"g={HOSTILE[:-4]}" in page.text
    assert f"ValueError: {HOSTILE[:50]}" in page.text


@pytest.mark.parametrize("format_", ["text", "json", "junit", "markdown", "html"])
def test_a_run_that_cannot_check_replaces_an_earlier_pass(rparity, format_):
    output = f"--against Metrics::mae --format {format_} --output report"
    assert rparity(f"verify errmetrics.r.metrics:mae {output}").status == 0
    assert rparity(f"verify errmetrics:gone {output}").status == 2
    assert "Cannot load the port" in Path("report").read_text()


def test_progress_shows_only_on_long_runs(capsys, monkeypatch):
    assert list(progress.tracked(range(3), "Working")) == [0, 1, 2]
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    assert list(progress.tracked(range(3), "Working")) == [0, 1, 2]
    assert "3/3" in capsys.readouterr().err
