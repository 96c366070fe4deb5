"""The atlas and the sign-off page, in a browser too."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from manual import ROOT
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import fixtures_of, make_cases
from rparity.catalogue.recipes import exact_call, execute, textbook_call
from rparity.commands.atlas.site import write_markdown, write_site
from rparity.commands.atlas.survey import Survey
from rparity.core.comparison import agree
from rparity.oracles.answers import Recorded
from rparity_fixtures import CouldNotCheck

# Opens each page in a frame as wide as a phone, follows every link, and notes whatever is wrong.
CRAWLER = """<pre id="out"></pre><iframe id="frame" width="360" height="640"></iframe><script>
(async () => {
  const queue = %s.map(name => new URL(name, location).href), anchors = new Map(), links = [], problems = [];
  for (const page of queue) {
    if (anchors.has(page)) continue;
    await new Promise(done => { frame.onload = done; frame.src = page; });
    const inner = frame.contentDocument;
    anchors.set(page, new Set([...(inner?.querySelectorAll("[id]") ?? [])].map(node => "#" + node.id)));
    if (!inner?.querySelector("main h1")) { problems.push("no page at " + page); continue; }
    const root = inner.documentElement;
    if (root.scrollWidth > root.clientWidth) problems.push("wider than a phone: " + page);
    if (inner.querySelector("math")?.getBoundingClientRect().height < 20) problems.push("no math: " + page);
    for (const link of inner.links) {
      if (link.protocol !== "file:") { problems.push("not offline: " + link.href); continue; }
      links.push([link.href.split("#")[0], link.hash]);
      queue.push(link.href.split("#")[0]);
    }
  }
  for (const [page, hash] of links)
    if (hash && !anchors.get(page).has(hash)) problems.push("no " + page + hash);
  out.textContent = JSON.stringify({pages: anchors.size, links: links.length, problems});
})();
</script>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    write_site(folder := tmp_path_factory.mktemp("atlas"))
    return folder


def crawl(folder, scratch, start):
    (crawler := scratch / "crawler.html").write_text(CRAWLER % json.dumps([(folder / start).as_uri()]))
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files"
    flags += f" virtual-time-budget=600000 user-data-dir={scratch / 'profile'}"
    flags += " no-sandbox" * (os.geteuid() == 0)
    command = [
        shutil.which("chromium"),
        *(f"--{flag}" for flag in flags.split()),
        "--dump-dom",
        crawler.as_uri(),
    ]
    page = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    return json.loads(html.unescape(re.search('<pre id="out">(.*?)</pre>', page)[1]))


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
        html.unescape(code)
        for page in site.iterdir()
        for code in re.findall(r"<code>(-?errmetrics[^<]*\([^<]*)</code>", page.read_text())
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


def test_the_matrix_tells_implementations_apart(site):
    table = (site / "matrix.html").read_text().partition('id="mape"')[2].partition("</table>")[0]
    letters = {
        re.sub("<.*?>", "", row.partition("</th>")[0]): re.findall(r">([A-Z])</a>", row)
        for row in table.split("<tr>")[2:]
    }
    metrics, sklearn = letters["Metrics::mape"], letters["sklearn::mean_absolute_percentage_error"]
    assert metrics == letters["MLmetrics::MAPE"]
    assert metrics[0] == sklearn[0] != letters["ie2misc::mape"][0]
    assert metrics[2] != sklearn[2]


def test_the_generated_docs_are_current(tmp_path):
    write_markdown(tmp_path)
    for page in tmp_path.iterdir():
        assert (ROOT / "docs" / page.name).read_text() == page.read_text(), "Run `make docs`."


def test_no_page_is_written_over_a_users_file_or_from_failing_checks(tmp_path, monkeypatch):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(CouldNotCheck, match="not a page of the atlas"):
        write_site(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    monkeypatch.setattr("errmetrics.r.arithmetic.close_mean", lambda *_: 0.0)
    with pytest.raises(CouldNotCheck, match="disagree"):
        Survey([REFERENCES["Metrics::mae"]])
