"""Data files as people really save them."""

import bz2
import gzip
import json
import math
import os
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rparity.inputs.tables import delimited, limits
from rparity.inputs.tables.table import read_table
from rparity_fixtures import CouldNotCheck
from rparity_fixtures.value import encode_number
from rparity_reference.installation import find_r_home

pytestmark = pytest.mark.usefixtures("project")

CLEAN = "site,actual,predicted\nnorth,1.5,2\nsouth,NA,1234.25\nnorth,-3,0.1\n"
EXPECTED = {"north": ([1.5, -3], [2, 0.1]), "south": (["NA"], [1234.25])}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(name, text=None, by="site", **options):
    if text is not None:
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    names = ["actual", "predicted"]
    groups = read_table(Path(name), names, numeric=names, by=by, **options).groups
    return {
        label: tuple([*map(encode_number, v.values.tolist())] for v in pair.values())
        for label, pair in groups.items()
    }


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        EUROPEAN,
        EUROPEAN.replace("1234", "1.234"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        CLEAN.replace("NA", "").replace("-", "\u2212").replace("1234.25", '"1,234.25"'),
        CLEAN.replace("site,actual,predicted", "SITE, Actual ,Predicted"),
        "\ufeff" + CLEAN.rstrip(),
        'Forecasts, "final"\n\n# actual against predicted\n' + CLEAN,
        CLEAN + "Source: ours,,\n",
        CLEAN + "\nMade by us, on Monday\n(3 rows)\n",
        CLEAN.replace("north", ' "north" '),
        CLEAN.replace("NA", "#DIV/0!"),
        CLEAN.replace(",", " "),
        " site actual predicted\n0 north 1.5 2\n1 south  1234.25\n2 north -3 0.1\n",
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", " ").replace("NA", ""),
        CLEAN.replace(",", "\t\t", 3).replace(",", "\t"),
        " site actual predicted\nnorth    1.5         2\nsouth     NA   1234.25\nnorth     -3       0.1 \n",
        "   site actual predicted\n1 north 1.5 2\n2 south NA 1234.25\n3 north -3 0.1\n",
        CLEAN.replace(",", "\t").encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        gzip.compress(CLEAN.encode(), mtime=0),
        bz2.compress(CLEAN.encode("utf-16")),
    ],
)
def test_a_variant_gives_the_clean_files_numbers(text):
    assert read("data.csv", text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("site,actual,predicted\n", "no rows below the header"),
        (CLEAN.replace("actual", "actuals"), "no column 'actual'. Did you mean actuals?"),
        (
            CLEAN.replace("site", "site,actual").replace("th,", "th,1,"),
            "more than one column is named 'actual'",
        ),
        (CLEAN.replace("-3", "12%"), "column 'actual' has '12%' in data row 3"),
        (CLEAN.replace("1.5", "1,5"), "the header has 3 fields and this row has 4: north,1,5,2"),
        (CLEAN.replace("-3", "(3)"), "has '(3)' in data row 3, which is not a number"),
        (CLEAN.replace("north", "NORTH", 1), "'NORTH' and 'north' may be one group"),
        ('actual,predicted,site\n1,2,"big\n3,4,ok\n', "a quote may be unclosed"),
        ('"site"\t"actual"\t"predicted"\t"note"\n"1"\t"n"\t1\t2\t\n', "may be a row name"),
        (CLEAN.encode() + b"n,1,2\n" * 3000 + b"\x81,1,2\n", "not text in UTF-8"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "ended before"),
        (CLEAN.replace("south", "None") + ",1,2\n", "'None' may be a name or a missing label"),
        ("site actual predicted note\n7 10 12 very good\n9 20 25 so so\n", "this row has 5"),
        ("site  actual  predicted\nn     10      12\ns             25\n", "this row has 2"),
        (CLEAN + "nor", "this row has 1"),
        (EUROPEAN.replace("0,1", "0.1"), "no one decimal mark"),
        ("site;actual;predicted\nn;1.234;2\n", "--decimal"),
        ('site,actual,predicted\nn,"1,234",2\n', "--decimal"),
        (CLEAN.encode("utf-16-le"), "not text in UTF-8"),
    ],
    ids=lambda value: ascii(value[:60]),
)
def test_an_unclear_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(CouldNotCheck) as caught:
        read("data.csv", text)
    assert cause in str(caught.value)
    assert "data.csv" in str(caught.value)


@pytest.mark.parametrize(("mark", "value"), [(".", 1.234), (",", 1234)])
def test_the_decimal_mark_can_be_stated(mark, value):
    assert read("data.csv", "site;actual;predicted\nn;1.234;2\n", decimal=mark) == {"n": ([value], [2])}


def test_workbooks_and_parquet():
    frame = pd.DataFrame(
        {"site": ["north", "south", "north"], "actual": [1.5, None, -3], "predicted": [2, 1234.25, 0.1]}
    )
    frame.astype({"site": "category", "actual": "float32"}).to_parquet("data.parquet")
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Results")
    for row in (
        ["A title"],
        [],
        [None, *frame],
        *([None, *(None if x != x else x for x in row)] for row in frame.values),
    ):
        sheet.append(row)
    book.save("data.XLSX")
    assert read("data.parquet") == read("data.XLSX") == EXPECTED
    book.copy_worksheet(sheet)
    book.save("data.xlsx")
    with pytest.raises(CouldNotCheck, match="--sheet"):
        read("data.xlsx")
    assert read("data.xlsx", sheet="Results") == EXPECTED


@pytest.mark.needs("R")
@pytest.mark.parametrize(
    "writer",
    [
        "write.csv(d",
        "write.csv2(d",
        "write.table(d",
        'write.csv(d, na = "", row.names = FALSE',
        'write.table(d, sep = ","',
        'write.table(d, sep = "\\t", row.names = FALSE',
        'write.table(d, na = ""',
    ],
)
def test_files_from_r(writer):
    names = ['Pipe 12"', "Pipe 12", '12" pipe', 'say "a, b" now', '"a"', "a", "C:\\dir", "two\nlines"]
    sites = ", ".join(map(json.dumps, names))
    frame = f"data.frame(site = c({sites}, NA), actual = c(1:8 / 2, NA), predicted = c(8:1, NA))"
    Path("write.R").write_text(f'd <- {frame}; {writer}, "data.csv")')
    subprocess.run([Path(find_r_home(), "bin", "Rscript"), "write.R"], check=True)
    expected = {name: ([(place + 1) / 2], [8 - place]) for place, name in enumerate(names)}
    assert read("data.csv") == expected | {"NA": (["NA"], ["NA"])}


reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)


@reusing_folder
@given(st.lists(st.floats(), min_size=1), st.booleans())
def test_doubles_are_read_exactly(numbers, european):
    text = "actual;predicted\n" + "".join(f"{number!r};0.5\n" for number in numbers)
    [(actual, _)] = read("data.csv", text.replace(".", ",") if european else text, by=None).values()
    assert actual == [encode_number(math.nan if number != number else number) for number in numbers]


@reusing_folder
@given(
    st.sampled_from(["csv", "xlsx", "parquet"]),
    st.integers(0, len(CLEAN)),
    st.binary(max_size=4) | st.text(',;"\n \t.', max_size=4).map(str.encode),
)
def test_any_damage_gives_numbers_or_a_message(suffix, place, junk):
    try:
        groups = read(f"data.{suffix}", CLEAN.encode()[:place] + junk + CLEAN.encode()[place:])
    except CouldNotCheck as error:
        assert f"data.{suffix}" in str(error)  # noqa: PT017
    else:
        assert sum(len(actual) for actual, _ in groups.values()) == 3


def test_numeric_cells_have_no_decimal_mark_to_mistake():
    pd.DataFrame({"actual": [10.123, "1,5"], "predicted": [-0.001, 1e22]}).to_excel("data.xlsx")
    assert (
        read("data.xlsx", by=None)
        == read("data.xlsx", by=None, decimal=",")
        == {"": ([10.123, 1.5], [-0.001, 1e22])}
    )


def test_a_group_may_be_called_total():
    assert len(read("data.csv", CLEAN.replace("north", "Total"))) == 2


def test_limits_are_refused(monkeypatch):
    Path("huge.csv").touch()
    os.truncate("huge.csv", limits.LARGEST_FILE + 1)
    with pytest.raises(CouldNotCheck, match="limit of 4 GiB"):
        read("huge.csv")
    pd.DataFrame({"site": np.arange(3), "actual": 1, "predicted": 2}).to_parquet("data.parquet")
    for limit, cause in (("MOST_GROUPS", "3 groups"), ("MOST_ROWS", "3 rows")):
        monkeypatch.setattr(limits, limit, 2)
        with pytest.raises(CouldNotCheck, match=cause):
            read("data.parquet")


@pytest.mark.parametrize("name", ["data.csv.gz", "data.rds", "data.xlsx"])
def test_the_limit_holds_for_what_a_file_unpacks_to(monkeypatch, name):
    content = CLEAN.encode() + b"n,1,2\n" * 100_000
    if name == "data.xlsx":
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/worksheets/sheet1.xml", content)
    else:
        Path(name).write_bytes(gzip.compress(content))
    monkeypatch.setattr(limits, "LARGEST_FILE", 100_000)
    with pytest.raises(CouldNotCheck, match="limit of 4 GiB"):
        read(name)


@pytest.mark.parametrize(
    "text",
    [
        "obs sim n note\n10 12 7  a\n20 25 8  b\n",
        "n obs sim\n7  10  12\n8  20  25\n",
        '"obs" "sim"\n10  12\n20  25\n',
        "site name    obs   sim\nNew York     10    12\nOslo         20    25\n",
    ],
)
def test_aligned_columns_do_not_shift(text):
    text = text.replace("obs", "actual").replace("sim", "predicted")
    assert read("data.txt", text, by=None) == {"": ([10, 20], [12, 25])}


def test_quotes_inside_names_keep_groups_apart():
    assert list(read("data.csv", 'site,actual,predicted\nPipe 12",1,2\nPipe 12,3,4\n')) == [
        'Pipe 12"',
        "Pipe 12",
    ]


def test_whole_numbers_before_the_first_decimal_mark_stay_in_order():
    text = "actual;predicted\n" + "".join(f"{n};7\n" for n in range(300)) + "0,5;7\n"
    assert read("data.csv", text, by=None) == {"": ([*range(300), 0.5], [7] * 301)}


def test_windows_1252_names_are_kept():
    text = CLEAN.replace("north", "Zürich – €")
    assert read("data.csv", text.encode("cp1252")) == read("data.csv", text)


@pytest.mark.parametrize("block", [40, 57, 1000])
def test_where_blocks_end_changes_nothing(monkeypatch, block):
    rows = [f'"site\n{n % 3}";{n * n % 97};1.000\n\n' for n in range(300)]
    text = "site;actual;predicted\n" + "".join(rows) + "end;0,5;1\nSource: ours\nMade by us\n"
    monkeypatch.setattr(delimited, "_BLOCK", block)
    groups = read("data.csv", text)
    assert groups["site\n1"] == ([n * n % 97 for n in range(1, 300, 3)], [1000] * 100)
    assert groups["end"] == ([0.5], [1])
    with pytest.raises(CouldNotCheck, match="'x' in data row 301"):
        read("data.csv", text.replace("0,5", "x"))
