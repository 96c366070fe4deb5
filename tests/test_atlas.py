"""The atlas: what its pages say, that its programs run, and how it behaves in a browser."""

import html
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from browser import printed, run_script
from manual import ROOT, blocks
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import fixtures_of, make_cases
from rparity.catalogue.metrics import METRICS, TEXTBOOK_METRICS
from rparity.catalogue.recipes import exact_call, execute, textbook_call
from rparity.commands.atlas.site import write_markdown, write_site
from rparity.commands.atlas.survey import Survey, function_link
from rparity.core.comparison import agree
from rparity.oracles.answers import Recorded
from rparity_fixtures import CouldNotCheck
from rparity_reference.installation import find_r_home

# Opens each page as wide as a phone, follows every link, and notes whatever is wrong.
CRAWLER = """
const queue = [%s], anchors = new Map(), links = [], problems = [];
for (const page of queue) {
  if (anchors.has(page)) continue;
  const inner = await load(page);
  anchors.set(page, new Set([...(inner?.querySelectorAll("[id]") ?? [])].map(node => "#" + node.id)));
  if (!inner?.querySelector("main h1")) { problems.push("no page at " + page); continue; }
  const root = inner.documentElement;
  if (root.scrollWidth > root.clientWidth) problems.push("wider than a phone: " + page);
  const math = inner.querySelector("math");
  if (math && math.getBoundingClientRect().height < parseFloat(getComputedStyle(math).fontSize))
    problems.push("no math: " + page);
  const formula = inner.querySelector(".formula");
  if (formula?.scrollWidth > formula?.clientWidth) problems.push("formula cut off: " + page);
  for (const link of inner.links) {
    if (link.protocol !== "file:") { problems.push("not offline: " + link.href); continue; }
    links.push([link.href.split("#")[0], link.hash]);
    queue.push(link.href.split("#")[0]);
  }
}
for (const [page, hash] of links)
  if (hash && !anchors.get(page).has(hash)) problems.push("no " + page + hash);
return {pages: anchors.size, links: links.length, problems};
"""
NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"
# The R packages whose programs are shown; "" is base R. An older version's program is the current one's.
R_LABELS = {item.label: item.package for item in REFERENCES.values() if not item.python and not item.pinned}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    write_site(folder := tmp_path_factory.mktemp("atlas"))
    return folder


def crawl(folder, scratch, start):
    return run_script(CRAWLER % json.dumps((folder / start).as_uri()), scratch)


def words(markup):
    """Return what a reader sees of some HTML, on one line."""
    spaced = re.sub(r"</(t[hd]|d[td]|h\d|p|li)>", " ", markup.rpartition("<main")[2])
    return " ".join(html.unescape(re.sub("<[^>]*>", "", spaced)).split())


def read(site, page):
    return words((site / f"{page}.html").read_text())


def card(site, name):
    return read(site, function_link(REFERENCES[name]).page)


def programs(page, language):
    found = re.findall(rf'data-language="{language}"><code>(.*?)</code>', page.read_text(), re.DOTALL)
    return [html.unescape(program) for program in found]


def assert_prints_its_comments(command, program, folder):
    done = subprocess.run(command, input=program + "\n", capture_output=True, text=True, cwd=folder)
    assert done.returncode == 0, program + done.stderr
    promised = re.findall(NUMBER, " ".join(re.findall(r"^print.*  # (.*)", program, re.MULTILINE)))
    got = re.findall(NUMBER, re.sub(r"\[\d+\] |\d+%|[A-Za-z]{3}\S*", "", done.stdout))
    assert promised
    assert list(map(float, got)) == pytest.approx(list(map(float, promised)), rel=1e-5), program


def test_every_python_program_runs_in_a_new_interpreter_and_prints_what_is_shown(site, tmp_path):
    shown = {program for page in site.iterdir() for program in programs(page, "python")}
    assert {text.strip() for text in blocks(ROOT / "docs" / "definitions.md", "python")} <= shown
    assert len(shown) > 64
    for program in sorted(shown):
        assert_prints_its_comments([sys.executable], program, tmp_path)


@pytest.mark.parametrize(
    "label",
    [pytest.param(label, marks=pytest.mark.needs(f"R:{package}")) for label, package in R_LABELS.items()],
)
def test_every_r_program_runs_in_a_new_r_and_prints_what_is_shown(site, tmp_path, label):
    pages = [site / f"{function_link(item).page}.html" for item in REFERENCES.values() if item.label == label]
    together = "\nrm(list = ls())\n".join(program for page in pages for program in programs(page, "r"))
    command = [Path(find_r_home(), "bin", "R"), "--vanilla", "--no-echo"]
    assert_prints_its_comments(command, together, tmp_path)


def test_a_program_in_the_terminal_can_be_pasted_too(rparity, project):
    program = rparity("explain Metrics::mape").output.partition("in Python\n")[2].partition("Differences")[0]
    assert_prints_its_comments([sys.executable], program, project)


def test_no_call_is_shown_outside_a_whole_program(site):
    for page in site.iterdir():
        outside = words(re.sub("<pre.*?</pre>", "", page.read_text(), flags=re.DOTALL))
        assert not re.search(r"errmetrics[\w.]*\((actual|predicted)", outside), page.name


@pytest.mark.parametrize("metric", TEXTBOOK_METRICS)
def test_every_symbol_of_a_formula_is_defined_below_it(site, metric):
    page = (site / f"metric-{metric}.html").read_text()
    formula, _, below = page.partition("<math")[2].partition("</math>")
    where = words(below.partition("</dl>")[0]).replace("ᵢ", "")
    symbols = {html.unescape(symbol) for symbol in re.findall("<mi>(.*?)</mi>", formula)} - {"max"}
    assert symbols
    assert symbols <= set(re.findall(r"\w+", where))
    assert "\\bar" not in METRICS[metric].latex or "ȳ" in where


def test_normalisers_and_seasons_are_defined_where_they_are_used(site):
    for page in (read(site, "index"), read(site, "metric-nmae"), card(site, "DTWBI::compute.nmae")):
        assert "max(actual) − min(actual), the range" in page
        assert "the upper quartile less the lower" in page
    for page in (read(site, "index"), read(site, "metric-mase"), card(site, "Metrics::mase")):
        assert "The season, m, is how many steps back" in page
    nmae = read(site, "metric-nmae")
    assert "formula::nmae_mean actual, predicted divided by mean(actual), with its sign" in nmae
    assert "formula::nmae_abs_mean actual, predicted divided by |mean(actual)|" in nmae


@pytest.mark.parametrize("prefix", ["formula::", "masked::", "seeded::"])
def test_a_made_up_package_name_is_explained_on_every_page_that_shows_it(site, prefix):
    showing = [text for page in site.iterdir() if prefix in (text := words(page.read_text()))]
    assert showing
    assert [text[:80] for text in showing if f"{prefix} is not a package" not in text] == []


def test_known_defects_come_first_and_their_absence_is_said(site):
    for page in [*site.glob("function-*"), *site.glob("metric-*")]:
        assert re.search("<h2.*?>(.*?)</h2>", page.read_text())[1] == "Known defects"
    assert "Known defects None known." in card(site, "Metrics::mae")
    assert "Known defects ie2misc@0.8.6::vnse" in card(site, "ie2misc@0.8.6::vnse")
    assert "squares the mean in place of" in read(site, "defects")


@pytest.mark.needs("program:chromium")
def test_the_function_list_is_sorted_and_filters_as_you_type(site, tmp_path):
    script = f"""const page = await load("{(site / "functions.html").as_uri()}");
        const box = page.querySelector("input");
        return ["", "NMAE_", "dtw rmse", "no such"].map(typed => {{
          box.value = typed;
          box.dispatchEvent(new Event("input"));
          const names = [...page.querySelectorAll("tbody th")];
          return box.checkVisibility() && names.filter(th => th.checkVisibility()).map(th => th.textContent);
        }});"""
    every, nmae, rmse, none = run_script(script, tmp_path)
    assert every == sorted(REFERENCES, key=lambda name: name.lower().split("::"))
    assert nmae == [name for name in every if "nmae_" in name]
    assert (rmse, none) == (["DTWBI::compute.rmse"], [])


@pytest.mark.needs("program:chromium")
def test_formulas_name_a_maths_font(site, tmp_path):
    script = f"""const page = await load("{(site / "metric-mase.html").as_uri()}");
        return getComputedStyle(page.querySelector("math")).fontFamily;"""
    assert {'"Cambria Math"', '"STIX Two Math"'} <= set(run_script(script, tmp_path).split(", "))


@pytest.mark.needs("program:chromium", "program:pdftotext")
def test_the_last_column_of_the_widest_tables_reaches_paper(site, tmp_path):
    assert printed(site / "matrix.html", tmp_path).count("EmptyUnequallengths") >= len(TEXTBOOK_METRICS)


@pytest.mark.needs("program:chromium")
def test_every_page_is_reached_from_the_index_and_fits_a_phone(site, tmp_path):
    found = crawl(site, tmp_path, "index.html")
    assert found["problems"] == []
    assert found["pages"] == len(list(site.iterdir()))


@pytest.mark.needs("program:chromium")
def test_the_sign_off_page_in_a_browser(rparity, project):
    rparity(
        "verify errmetrics:mape --against ie2misc::mape --accept fraction=meant --format html --output "
        "page.html"
    )
    found = crawl(project, project, "page.html")
    assert (found["pages"], found["problems"]) == (1, [])
    assert found["links"] >= 3


def test_every_call_that_the_atlas_offers_gives_the_recorded_answers(site):
    offered = {
        call
        for page in site.iterdir()
        for program in programs(page, "python")
        for call in re.findall(r"^print\((.*)\)  #", program, re.MULTILINE)
    }
    executed = set()
    for reference in REFERENCES.values():
        cases = [
            case
            for case in make_cases(fixtures_of(reference), reference.parameters, {})
            if "weights" not in case.arguments
        ]
        ordinary = [case for case in cases if "clean" in case.tags]
        calls = {
            exact_call(reference): cases,
            textbook_call(reference.metric, reference.model.convention): ordinary,
        }
        for call, claimed in calls.items():
            if call:
                executed.add(call)
                theirs = Recorded().answer(reference, claimed).outcomes
                for case, one, other in zip(claimed, theirs, execute(call, reference, claimed), strict=True):
                    assert agree(one, other), (call, case.id)
    assert offered == executed


def test_the_matrix_groups_by_behaviour_and_says_what_each_group_does(site):
    section = (site / "matrix.html").read_text().partition('id="mape"')[2].partition("</dl>")[0]
    table, _, legend = section.partition("</table>")
    letters = {
        words(row.partition("</th>")[0]): re.findall(r">([A-Z])<", row) for row in table.split("<tr>")[2:]
    }
    metrics, sklearn = letters["Metrics::mape"], letters["sklearn::mean_absolute_percentage_error"]
    in_percent, masked = letters["ie2misc::mape (percent)"], letters["masked::mape (percent)"]
    assert metrics == letters["MLmetrics::MAPE"]
    assert metrics[0] == sklearn[0] == in_percent[0] == "A"
    for said in (
        f"Ordinary, {masked[0]} It takes actual and predicted in each other's place.",
        f"Missing, {in_percent[1]} It refuses missing values.",
        f"Zeros, {sklearn[2]} It raises each denominator to at least 2.22e-16.",
    ):
        assert said in words(legend)


def test_the_generated_docs_are_current(tmp_path):
    write_markdown(tmp_path)
    for page in tmp_path.iterdir():
        assert (ROOT / "docs" / page.name).read_text() == page.read_text(), "Run `make docs`."


def test_no_page_is_written_over_a_users_file_or_from_failing_checks(tmp_path, monkeypatch):
    (tmp_path / "index.html").write_text("My notes on rparity atlas")
    with pytest.raises(CouldNotCheck, match="not a page of the atlas"):
        write_site(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My notes on rparity atlas"]
    monkeypatch.setattr("errmetrics.r.arithmetic.close_mean", lambda *_: 0.0)
    with pytest.raises(CouldNotCheck, match="disagree"):
        Survey([REFERENCES["Metrics::mae"]])
