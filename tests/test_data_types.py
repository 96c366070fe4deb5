"""Whole tables, and columns that are not numbers."""

import gzip
import subprocess
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from rparity.inputs.tables.table import read_table
from rparity_fixtures import CouldNotCheck, RValue
from rparity_fixtures.classes import dates, factor, series, text, times
from rparity_reference.installation import find_r_home

pytestmark = pytest.mark.usefixtures("project")

CLEAN = (
    "site,day,at,ok,code,obs\n"
    "north,2024-01-02,2024-01-02 03:04:05,TRUE,007,1.5\n"
    "south,NA,2024-01-02 00:00:00,FALSE,12,NA\n"
    "None,2024-01-31,NA,NA,9,-3\n"
)
EXPECTED = {
    "site": text(["north", "south", "None"]),
    "day": dates([19724, None, 19753]),
    "at": times([1704164645, 1704153600, None]),
    "ok": RValue.of([True, False, None], "logical"),
    "code": text(["007", "12", "9"]),
    "obs": RValue.of([1.5, None, -3]),
}


def write_feather(table, name):
    with pa.ipc.new_file(name, table.schema) as writer:
        writer.write(table)


def whole(name, content=None, wanted=(), **options):
    if content is not None:
        Path(name).write_text(content)
    return read_table(Path(name), wanted, whole=True, **options).groups[""]


def column(*cells):
    return whole("data.csv", "n,x\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells)))["x"]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "Scores, final\n\n" + CLEAN,
        "Scores,,,,,\nMade on,2024-01-01,,,,\n" + CLEAN,
        CLEAN.replace(",", ";").replace("1.5", "1,5"),
        CLEAN.replace(",", "\t"),
        "Scores, final\n" + CLEAN.replace(",", "   "),
        CLEAN.replace("\n", ",\n"),
    ],
)
def test_a_whole_table_has_the_types_that_it_shows(content):
    assert list(whole("data.csv", content).items()) == list(EXPECTED.items())


def test_columns_are_keyed_as_they_were_asked_for():
    Path("data.csv").write_text(CLEAN)
    table = read_table(Path("data.csv"), ["OBS"], optional=["day", "weights"], by="ok")
    assert table.rows == 3
    assert table.groups["TRUE"] == {"OBS": RValue.of([1.5]), "day": dates([19724])}
    table = read_table(Path("data.csv"), ["OBS"], whole=True, by="ok")
    assert table.own_names == list(EXPECTED)
    assert table.groups["NA"]["site"] == text(["None"])
    assert table.groups["NA"]["OBS"] == table.groups["NA"]["obs"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["31/01/2024", "02/01/2024"], dates([19753, 19724])),
        (["1/31/2024", "1/2/2024"], dates([19753, 19724])),
        (["2024/1/31", "02-Jan-2024", "January 2, 2024", ""], dates([19753, 19724, 19724, None])),
        (["1970-01-01T02:00:00+02:00", "1970-01-01T00:00:01.5Z"], times([0, 1.5])),
        (["1/1/1970 12:01 AM", "1970-01-02"], times([60, 86400])),
        (["12345678901234567890", "1"], text(["12345678901234567890", "1"])),
        (["A1", "B2", "3"], text(["A1", "B2", "3"])),
        (["NA", ""], RValue.of([None, None], "logical")),
    ],
)
def test_a_column_gets_its_type(cells, expected):
    assert column(*cells) == expected


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1", "pending", "3.5"], "'pending' in data row 2"),
        (["01/01/2024", "01/02/2024"], "'01/02/2024' in data row 2, where the day or the month"),
        (["2024-01-02", "2024-02-30"], "'2024-02-30' in data row 2, which is no date"),
        (["13/01/2024", "01/13/2024"], "which is no date"),
        (["13/01/24"], "lacks its century"),
        (["2024-01-02", "soon", "2024-01-03"], "'soon' in data row 2, among dates"),
        (["TRUE", "maybe", "FALSE"], "'maybe' in data row 2"),
    ],
)
def test_an_unclear_column_is_refused_by_name(cells, cause):
    with pytest.raises(CouldNotCheck, match="column 'x'") as caught:
        column(*cells)
    assert cause in str(caught.value)


@pytest.mark.parametrize("content", ["1,2\n3,4\n", "obs,sim\nmm,cm\n1,2\n3,4\n"])
def test_a_header_is_not_made_up(content):
    with pytest.raises(CouldNotCheck, match="no one row is clearly the header"):
        whole("data.csv", content)


def test_a_name_may_resemble_a_missing_value():
    assert list(whole("data.csv", "Na,Mg\n13.6,4.5\n")) == ["Na", "Mg"]


def test_a_workbook_keeps_dates():
    book = openpyxl.Workbook()
    for row in (
        ["A title"],
        list(EXPECTED),
        ["north", date(2024, 1, 2), datetime(2024, 1, 2, 3, 4, 5), True, "007", 1.5],
        ["south", None, datetime(2024, 1, 2), False, 12, None],
        ["None", date(2024, 1, 31), None, None, "9", -3],
    ):
        book.active.append(row)
    book.create_sheet("Read me", 0).append(["About these data"])
    book.save("data.xlsx")
    assert whole("data.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("name", "write"), [("data.parquet", parquet.write_table), ("data.feather", write_feather)]
)
def test_typed_formats_keep_their_types(name, write):
    moment = datetime(2024, 1, 2, 3, 4, 5, 250000, UTC)
    pairs = {
        "site": (
            pa.array(pd.Categorical(["a", None], ["z", "a", "unused"], ordered=True)),
            factor([2, None], ["z", "a", "unused"], ordered=True),
        ),
        "day": ([date(2024, 1, 2), None], dates([19724, None])),
        "at": (
            pa.array([moment, None], pa.timestamp("ns", "Europe/Oslo")),
            times([1704164645.25, None], "Europe/Oslo"),
        ),
        "count": ([3, None], RValue.of([3, None], "integer")),
        "large": ([2**40, 1], RValue.of([2**40, 1])),
        "price": ([Decimal("0.30"), None], RValue.of([0.3, None])),
        "ok": ([True, None], RValue.of([True, None], "logical")),
        "code": (["NA", None], text(["NA", None])),
        "obs": ([float("nan"), None], RValue.of([float("nan"), None])),
    }
    write(pa.table({key: stored for key, (stored, _) in pairs.items()}), name)
    assert whole(name) == {key: expected for key, (_, expected) in pairs.items()}
    assert whole(name, wanted=["count"], numeric=["count"])["count"] == RValue.of([3, None])


def test_row_numbers_are_left_out_and_row_names_kept():
    assert list(whole("data.csv", '"","obs"\n"1",5\n"2",7\n')) == ["obs"]
    assert whole("data.csv", '"obs"\n"Oslo" 5\n"Rome" 7\n')["X"] == text(["Oslo", "Rome"])


def test_only_an_index_of_row_numbers_is_left_out_of_parquet():
    pd.DataFrame({"obs": [5, 7, 9]}, index=[3, 8, 4]).to_parquet("numbered.parquet")
    pd.DataFrame({"obs": [5, 7]}, index=["Oslo", "Rome"]).to_parquet("named.parquet")
    assert list(whole("numbered.parquet")) == ["obs"]
    assert whole("named.parquet")["__index_level_0__"] == text(["Oslo", "Rome"])


ROW_NAMES = """
d <- data.frame(obs = c(5, 6, 7), site = c("a", "b", "a"))
saveRDS(d, "numbered.rds")
saveRDS(d[c(3, 1), ], "filtered.rds")
saveRDS(`rownames<-`(d, c("Oslo", "Rome", "Bern")), "named.rds")
"""


@pytest.mark.needs("R")
def test_a_whole_data_frame_keeps_its_row_names():
    def row_names(name, group="", **options):
        return read_table(Path(name), [], whole=True, **options).as_frame(group).attributes["row.names"]

    Path("write.R").write_text(ROW_NAMES)
    subprocess.run([Path(find_r_home(), "bin", "Rscript"), "write.R"], check=True)
    assert row_names("named.rds") == text(["Oslo", "Rome", "Bern"])
    assert row_names("named.rds", "a", by="site") == text(["Oslo", "Bern"])
    assert row_names("filtered.rds") == RValue.of([3, 1], "integer")
    assert row_names("numbered.rds") == RValue.of([None, -3], "integer")


FRAME = """
d <- data.frame(
  site = factor(c("a", NA, "z"), c("z", "a", "unused")), day = as.Date("2024-01-02") + c(0, NA, 1),
  at = as.POSIXct("2024-01-02 04:04:05.25", "Europe/Oslo"), falling = 3:1, count = c(3L, NA, -3L),
  obs = c(NaN, NA, 0.1), ok = c(TRUE, NA, FALSE), name = c(iconv("\\u00e9", "UTF-8", "latin1"), NA, "NA"),
  code = as.character(c(1e5, NA, 1 / 3)), id = as.character(c(100000L, 7L, NA))
)
other <- data.frame(obs = 1)
helper <- function(x) x + 1
saveRDS(d, "data.rds")
saveRDS(d, "xz.rds", compress = "xz", version = 2)
saveRDS(data.frame(obs = ts(c(5, 6, 7), frequency = 4), site = c("a", "a", "b")), "ts.rds")
saveRDS(list(1), "list.rds")
save(helper, other, d, file = "data.RData")
"""


@pytest.mark.needs("R")
def test_rs_own_files_keep_their_types():
    Path("write.R").write_text(FRAME)
    subprocess.run([Path(find_r_home(), "bin", "Rscript"), "write.R"], check=True)
    expected = {
        "site": factor([2, None, 1], ["z", "a", "unused"]),
        "day": dates([19724, None, 19725]),
        "at": times([1704164645.25] * 3, "Europe/Oslo"),
        "falling": RValue.of([3, 2, 1], "integer"),
        "count": RValue.of([3, None, -3], "integer"),
        "obs": RValue.of([float("nan"), None, 0.1]),
        "ok": RValue.of([True, None, False], "logical"),
        "name": text(["é", None, "NA"]),
        "code": text(["1e+05", None, "0.333333333333333"]),
        "id": text(["100000", "7", None]),
    }
    assert whole("data.rds") == whole("xz.rds") == expected
    assert whole("data.RData", wanted=["site"]) == whole("data.RData", sheet="d") == expected
    for by, names in (("site", ["a", "NA", "z"]), ("day", ["2024-01-02", "NA", "2024-01-03"])):
        groups = read_table(Path("data.rds"), ["count"], numeric=["count"], by=by).groups
        assert groups == {
            name: {"count": RValue.of([n])} for name, n in zip(names, [3, None, -3], strict=True)
        }
    assert read_table(Path("data.rds"), ["obs"], by="at").groups.keys() == {"2024-01-02 03:04:05.250000"}
    assert read_table(Path("ts.rds"), ["obs"], by="site").groups["a"]["obs"] == series(RValue.of([5, 6]), 4)
    Path("cut.rds").write_bytes(gzip.decompress(Path("data.rds").read_bytes())[:200])
    for name, cause in (("data.RData", "--sheet"), ("list.rds", "no data frame"), ("cut.rds", "damaged")):
        with pytest.raises(CouldNotCheck, match=cause):
            whole(name)
    with pytest.raises(CouldNotCheck, match="column 'site' has 'a' in data row 1"):
        whole("data.rds", wanted=["site"], numeric=["site"])
