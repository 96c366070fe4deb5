"""The blocks that every page is made of, on a screen and on paper."""

import html
import re
from pathlib import Path

import pytest

from browser import printed, run_script
from rparity.reports import markdown, text
from rparity.reports.document import Banner, Code, Facts, Heading, Mono, Signatures, Table
from rparity.reports.html import render

ON_PAPER = pytest.mark.needs("program:chromium", "program:pdftotext")
SIGNED = [Heading("Page", 1), Signatures("Approval", ["Checked by", "Approved by <i>"])]


def cells(page):
    found = re.findall(r"<(t[hd]|d[td]|pre)\b[^>]*>(.*?)</\1>", page.read_text(), re.DOTALL)
    return ["".join(html.unescape(re.sub("<[^>]*>", "", cell)).split()) for _, cell in found]


@ON_PAPER
def test_a_report_with_long_names_loses_no_cell_on_a4(rparity, project):
    file = "air_quality_monitoring_stations_new_york_1973_validated_final.csv"
    columns = [
        "monitoring_station_name",
        "observed_ozone_parts_per_billion",
        "fitted_ozone_parts_per_billion",
    ]
    rows = [
        "Roosevelt_Island_North,41,37.25",
        "Roosevelt_Island_North,36,39.5",
        "La_Guardia_Airport,12,17.125",
    ]
    Path(file).write_text("\n".join([",".join(columns), *rows, ""]))
    rparity(
        f"verify errmetrics:mape --against ie2misc::mape --data {file} --by {columns[0]} "
        f"--actual {columns[1]} --predicted {columns[2]} --format html --output page.html"
    )
    on_paper, on_screen = printed(project / "page.html", project), cells(project / "page.html")
    assert any("Roosevelt_Island_North" in cell for cell in on_screen)
    assert any(cell.startswith("9.434") for cell in on_screen)
    assert [cell for cell in on_screen if cell not in on_paper] == []


@ON_PAPER
def test_wide_tables_labels_and_code_lose_nothing_on_a4(tmp_path):
    names = [f"Column{number}{'W' * 40}End{number}" for number in range(12)]
    rows = [[Mono(f"{name}row{row}") for name in names] for row in range(2)]
    blocks = [Table(names, rows), Table(names[::-1], [[f"{name}grid" for name in names]], grid=True)]
    blocks += [Facts([("label" * 60, "fact" * 60)]), Code("call(" + "argument, " * 40 + "last)")]
    (page := tmp_path / "page.html").write_text(render(blocks, "Page"))
    on_paper = printed(page, tmp_path)
    assert [cell for cell in cells(page) if cell not in on_paper] == []


@pytest.mark.needs("program:chromium")
def test_each_kind_of_banner_has_its_own_look(tmp_path):
    banners = [Banner(name, "") for name in ("PARITY", "MISMATCH", "COULD NOT CHECK")]
    (page := tmp_path / "page.html").write_text(render([*banners, Banner("PARITY", "", accepted=True)], ""))
    script = f"""const page = await load("{page.as_uri()}");
        return [...page.querySelectorAll(".verdict")].map(node => getComputedStyle(node).borderColor);"""
    assert len(set(run_script(script, tmp_path))) == 4


def test_a_pass_that_rests_on_acceptances_says_so_in_every_format():
    blocks = [Banner("PARITY", "all agree.", accepted=True)]
    for page in (text.render(blocks), markdown.render(blocks), render(blocks, "")):
        assert "PARITY, with accepted differences" in page


def test_lines_to_sign_on_are_for_pages_and_not_for_the_terminal():
    for page in (markdown.render(SIGNED), render(SIGNED, "")):
        assert "Approval" in page
        assert "by <i>" not in page
        assert page.count("Name") == page.count("Date") == 2
    assert text.render(SIGNED) == "Page\n"
