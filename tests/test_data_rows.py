"""Rows that are no observations: totals, notes and empty ones."""

from io import StringIO
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from rparity.cli import run
from rparity.inputs.tables.table import read_table
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import dates

pytestmark = pytest.mark.usefixtures("project")

SITES = "site,obs,sim\nNorth,10.5,12.1\nSouth,20.2,25.7\nEast,NA,9.4\nWest,14.9,13.3\n"
MONTHS = "day,obs,sim\n2024-01-01,10,12\n2024-02-01,20,25\n"
PARTS = "site,obs,sim\nn,10.5,12.1\nn,20.2,25.7\nn sum,30.7,37.8\ns,1.5,9.4\ns,14.9,13.3\ns sum,16.4,22.7\n"
PLOTS = "plot,obs,sim\nP1,10,12\nP2,21,25\nP3,13,19\nP4,18,14\n"
MIXED = "site,obs,sim\nn,10.5,12.1\ns,1.5,9.4\nn,20.2,25.7\ns,14.9,13.3\n"
LONG = "site,obs,sim\n" + "".join(f"{'ns'[row % 2]},{row},{row + 1}\n" for row in range(300))
PLAIN = "obs,sim\n10.5,12.1\n20.2,25.7\n3.3,9.4\n14.9,13.3\n7.7,1.2\n"


def read(content, name="data.csv", **options):
    if content:
        Path(name).write_text(content)
    return read_table(Path(name), ["obs", "sim"], numeric=["obs", "sim"], **options)


@pytest.mark.parametrize(
    ("clean", "footer"),
    [
        (SITES, "Overall,45.6,60.5\n"),
        (SITES, "合計,45.6,60.5\n"),
        (SITES, ",,\n,45.6,60.5\n\nSource: ours,,\n"),
        (SITES, "Summe,45.6,60.5\nMittel,15.2,15.13\n"),
        (MONTHS, "Overall,30,37\n"),
        (MONTHS, "Moyenne,15,18.5\n"),
        (PLAIN, ",\n56.6,61.7\n"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"whole": True}, {"by": "sim"}], ids=str)
def test_sure_totals_are_skipped_and_counted(clean, footer, options):
    table, expected = read(clean + footer, **options), read(clean, **options)
    assert (table.groups, table.rows) == (expected.groups, expected.rows)
    assert any("of totals or means (data row" in note for note in table.notes)


def test_a_total_does_not_turn_dates_into_text():
    assert read(MONTHS + "Overall,30,37\n", whole=True).groups[""]["day"] == dates([19723, 19754])


@pytest.mark.parametrize(
    ("content", "row"),
    [
        ("site,obs,sim\na,10,12\nb,20,25\nOverall,30,37\n", "3 (Overall, 30, 37)"),
        ("obs,sim\n10.3,12.1\n20.4,25.8\n30.7,37.9\n", "3 (30.7, 37.9)"),
        (SITES + "Highest,20.2,25.7\nOverall,45.6,60.5\n", "6 (Overall"),
        (SITES + "Overall,45.6,60.5\nSouth,1,2\n", "5 (Overall"),
        (MONTHS + "2024-03-01,7,7\nMedian,10,12\n", "4 (Median"),
        (PARTS, "6 (s sum"),
        (PARTS + "all,47.1,60.5\n", ""),
        (PLAIN.replace("sim\n", "sim\n56.65,61.75\n0.05,0.05\n"), "1 (56.65"),
        pytest.param(PLOTS + "Mean,16,18\n", "5 (Mean", id="means as whole numbers"),
        pytest.param(PLOTS + "Median,15.5,16.5\n", "5 (Median", id="medians"),
        pytest.param(PLOTS + "Max,21,25\nSD,4.93,5.8\n", "5 (Max", id="other statistics"),
        pytest.param(SITES + "Total,48,60\n", "5 (Total", id="nearly the sums"),
        pytest.param(PLOTS + "Total,60,70\n", "5 (Total", id="sums rounded to tens"),
        pytest.param(PLOTS + "Total,250,310\n", "5 (Total", id="sums of rows since deleted"),
        pytest.param(MIXED + "All n,30.7,37.8\nAll s,16.4,22.7\n", "6 (All s", id="a sum for each group"),
        pytest.param(MIXED + "Mean n,15.35,18.9\nMean s,8.2,11.35\n", "6 (Mean s", id="a mean for each"),
        pytest.param(MIXED + "n,15.35,18.9\ns,8.2,11.35\n", "6 (s", id="under the groups' own labels"),
        pytest.param(LONG + "n,22350,22500\ns,22500,22650\n", "302 (s", id="of groups that begin far above"),
        pytest.param(PARTS.replace("n sum", "Sum").replace("s sum", "Sum"), "6 (Sum", id="under one label"),
    ],
)
def test_a_row_that_may_be_a_total_is_refused_by_its_place(content, row):
    with pytest.raises(CouldNotCheck) as caught:
        read(content)
    assert f"data row {row}" in str(caught.value)


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,1 b,2,2 c,3,3",
        "a,1,2 b,2,3 c,3,5",
        "a,1,2 b,3,4 c,2,3",
        "a,10,11 a,20,19 a,30,30",
        "a,1.25,1000.5 b,2.5,2001 c,3.75,3001.5",
        "a,1,1 b,2,2 c,3,3 d,6,6",
        "a,0,0 b,0,0 c,0,0 d,0,0",
        "a,2.5,7.25 b,2.5,7.25 c,2.5,7.25",
        "a,1,2 b,2,3 c,3,5 d,5,8 e,8,13 f,13,21",
        "Shell,10.5,12.1 BP,20.2,25.7 Total,3.3,9.4",
        "P1,10,12 P2,21,25 P3,13,19 P4,18,14 Control,12,23",
        "n,10.5,12.1 n,20.2,25.7 s,1.5,9.4 s,14.9,13.3 e,7.7,1.2",
        "Chile,19.6,19.1 Peru,34.4,33.9 Cuba,11.2,11.4 China,1410.7,1402.1",
    ],
)
def test_ordinary_rows_are_all_kept(rows):
    table = read("site,obs,sim\n" + rows.replace(" ", "\n"))
    assert (table.rows, table.notes) == (len(rows.split()), [])


def test_a_missing_number_is_no_label():
    rows = "".join(f"{day},{100 + day}\n" for day in range(30))
    assert read(f"obs,sim\n{rows},129\n").rows == 31


def test_random_tables_lose_no_row_and_are_seldom_refused():
    random, refused = np.random.default_rng(1), 0
    for _ in range(300):
        size, scale = random.choice([3, 4, 6, 12, 40]), random.choice([1, 3, 20])
        values = random.normal(random.choice([0, 3]) * scale, scale, (size, 2)).round(random.integers(2))
        lines = [f"{chr(945 + place)},{obs},{sim}\n" for place, (obs, sim) in enumerate(values)]
        try:
            assert read("site,obs,sim\n" + "".join(lines)).rows == size
        except CouldNotCheck:
            refused += 1
    assert refused <= 2


@pytest.mark.parametrize(
    ("content", "obs"),
    [
        ("obs,sim\n1,2\n,\n4,4\n", [1, None, 4]),
        ('"site","obs","sim"\n,,\n"north",1,2\n,,\n', [None, 1, None]),
    ],
)
def test_rs_row_of_missing_values_is_data(content, obs):
    table = read(content)
    assert table.groups[""]["obs"] == RValue.of(obs)
    assert "of empty cells as missing values" in table.notes[0]


def test_empty_rows_and_notes_are_counted():
    table = read(SITES.replace("South", "\n,,\nSouth") + ",,\n\nSource: ours\n")
    assert table.groups == read(SITES).groups
    assert table.notes == ["Skipped 4 empty rows.", "Skipped 1 line of notes below the table."]
    assert read(PLAIN + ",\n,\n").notes == ["Skipped 2 empty rows."]


def test_a_workbooks_row_of_errors_is_missing_values():
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, "obs", "sim"],
        [None, 1, 2],
        [None, "#N/A", "#DIV/0!"],
        [],
        [None, 4, 4],
        [None, "#REF!"],
    ):
        book.active.append(row)
    book.save("data.xlsx")
    table = read(None, "data.xlsx")
    assert table.groups[""]["obs"] == RValue.of([1, None, 4, None])
    assert table.notes == ["Skipped 1 empty row."]


def test_a_workbooks_totals_are_known_too():
    pd.read_csv(StringIO(SITES + "Overall,45.6,60.5\n")).to_excel("data.xlsx", index=False)
    assert read(None, "data.xlsx", whole=True).groups == read(SITES, whole=True).groups
    pd.DataFrame({"obs": [10.3, 20.4, 30.7], "sim": [12, 25, 37]}).to_excel("data.xlsx", index=False)
    with pytest.raises(CouldNotCheck, match=r"data row 3 \(30.7, 37\)"):
        read(None, "data.xlsx")


def test_compare_says_what_it_skipped(capsys):
    Path("data.csv").write_text(PLAIN.replace("\n3.3", "\n,\n\n3.3"))
    assert run(["compare", "data.csv", "--actual", "obs", "--predicted", "sim", "--metric", "mae"]) == 0
    shown = capsys.readouterr().out
    assert "6 pairs, 1 with a missing value" in shown
    assert "Skipped 1 empty row." in shown
