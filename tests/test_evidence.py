"""Under defaults, a wrong port is caught and a faithful one passes; and a pass needs evidence."""

import re
import tomllib
from pathlib import Path

import pytest

import rparity as api
from one_pair import MAE, SAME, gaps, verify, write

pytestmark = pytest.mark.needs("R")


WRITTEN = tomllib.loads(Path(__file__).with_name("evidence_faults.toml").read_text(encoding="utf-8"))
FAULTS, BUILT_IN = (
    {
        name: (x.get("r") or x["against"], x["port"], (x["right"], x["wrong"]))
        for name, x in WRITTEN[kind].items()
    }
    for kind in ("in-house", "built-in")
)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_put_into_a_faithful_port_is_caught_without_r(rparity, without_r, name):
    r_code, faithful, (old, new) = FAULTS[name]
    write(r_code, faithful)
    status, live = verify(rparity, "--live")
    assert status == 0, [(cause["id"], cause["sentence"]) for cause in live.get("causes", ())] or live
    without_r()
    assert verify(rparity)[1]["headline"] == live["headline"]
    assert old in faithful
    write(r_code, faithful.replace(old, new))
    assert verify(rparity)[0] == 1


def test_a_constant_that_only_the_port_has_is_tried(rparity):
    port = "def f(obs, sim):\n    e = np.abs(np.subtract(*vectors(obs, sim)))\n"
    port += "    return np.where(e == 37.25, 0, e).mean()"
    write(f"f <- function(obs, sim) {{ {SAME}; mean(abs(obs - sim)) }}", port)
    assert verify(rparity, "--live")[0] == 1
    assert verify(rparity, "--skip unequal-lengths", "Metrics::mae")[0] == 1


def test_a_missing_weight_is_derived_from_the_users_own_data(rparity):
    r_code, faithful, (old, new) = FAULTS["missing-weight"]
    write(r_code, faithful.replace(old, new))
    Path("d.csv").write_text("y,f,size\n1.5,2,1\n3,2.5,2\n4,7,3\n9,8,1\n")
    status, report = verify(
        rparity, "--live --data d.csv --actual y --predicted f --column w=size --only derived"
    )
    assert status == 1
    assert {result["group"] for result in report["results"] if result["status"] == "mismatch"} == {
        "variations of your data"
    }


def test_fuzzing_takes_any_number_of_vectors(rparity):
    r_code, faithful, _ = FAULTS["three-vectors"]
    write(r_code, faithful)
    status, report = verify(rparity, "--live --fuzz 100 --only clean")
    assert status == 0
    assert "from seed 0; nothing new" in report["fuzzing"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_reference_gets_options_long_vectors_and_close_values(rparity, without_r, name):
    without_r()
    against, faithful, (old, new) = BUILT_IN[name]
    statuses = []
    for port in (faithful, faithful.replace(old, new)):
        write("", port)
        statuses.append(verify(rparity, "--skip unequal-lengths", against)[0])
    assert statuses == [0, 1]


def test_another_way_of_summing_is_no_mismatch(rparity):
    write(
        f"f <- function(obs, sim) {{ {SAME}; 100 * mean(obs - sim) }}",
        "def f(obs, sim):\n    obs, sim = vectors(obs, sim)\n    return 100 * (obs.mean() - sim.mean())",
    )
    assert verify(rparity, "--live --skip infinite")[0] == 0
    write("", "def f(obs, sim):\n    obs, sim = vectors(obs, sim)\n    return obs.mean() - sim.mean()")
    assert verify(rparity, "--skip infinite unequal-lengths", "Metrics::bias")[0] == 0


def test_a_last_bit_difference_at_an_edge_can_be_accepted(rparity):
    write(
        f"f <- function(obs, sim) {{ {SAME}; 1 - sum((obs - sim)^2) / sum((obs - mean(obs))^2) }}",
        "def f(obs, sim):\n    obs, sim = vectors(obs, sim)\n"
        "    return 1 - ((obs - sim) ** 2).sum() / ((obs - obs.mean()) ** 2).sum()",
    )
    status, report = verify(rparity, "--live")
    assert (status, [cause["id"] for cause in report["causes"]]) == (1, ["last-bit"])
    assert verify(rparity, "--accept last-bit=harmless")[0] == 0


@pytest.mark.parametrize(("slip", "status"), [(" + [1, 0]", 0), (" + [100, 0]", 1), (" + [1, 1e-3]", 1)])
def test_accepting_the_last_bit_covers_only_what_rounding_can_do(rparity, slip, status):
    port = (
        "import math\ndef f(obs, sim):\n    obs, sim = vectors(obs, sim)\n"
        "    both = np.array([(obs > math.fsum(obs) / len(obs) + 1e-16).sum(), sim.sum()])\n"
        f"    return both{slip} if obs.tolist() == [0.1, 0.2, 0.3] else both"
    )
    write(f"f <- function(obs, sim) {{ {SAME}; c(sum(obs > mean(obs)), sum(sim)) }}", port)
    Path("d.csv").write_text("obs,sim\n0.1,1\n0.2,2\n0.3,4\n")
    settings = "--data d.csv --only clean --accept last-bit=harmless"
    for mode in ("--live", ""):
        ran, report = verify(rparity, f"{settings} {mode}")
        assert ran == status
        assert ("last-bit" in [cause["id"] for cause in report["causes"]]) is (status == 0)


@pytest.mark.needs("polars")
def test_none_is_missing():
    def port(actual, predicted):
        import polars as pl

        return pl.Series(actual - predicted).pow(2).mean()

    api.assert_parity(port, "Metrics::mse", only=["clean", "empty"], skip=["unequal-lengths"])


@pytest.mark.parametrize(
    ("body", "parameters", "port", "gap"),
    [
        ("NA_real_", "", "def f(obs, sim):\n    return vectors(obs, sim) and np.nan", "no-value-compared"),
        ("7", "", "def f(obs, sim):\n    return vectors(obs, sim) and 7", "one-answer"),
        ('stopifnot(mode == "a"); mean(abs(obs - sim))', ', mode = "a"', MAE, "not-varied:mode"),
        (
            "if (nchar(pi) < 3) 0 else mean(abs(obs - sim))",
            "",
            MAE,
            "branch-not-run:if-nchar-pi-3",
        ),
    ],
)
def test_a_gap_in_the_evidence_is_status_2_until_it_is_accepted(rparity, body, parameters, port, gap):
    write(f"f <- function(obs, sim{parameters}) {{\n  {SAME}\n  {body}\n}}", port)
    status, report = verify(rparity, "--live")
    assert (status, gaps(report)) == (2, [gap])
    with pytest.raises(api.CouldNotCheck, match=re.escape(gap)):
        api.verify("port.py:f", "legacy.R:f", live=True)
    accepted = f"--accept '{gap}=known and meant'"
    assert verify(rparity, f"--live {accepted}")[0] == 0
    assert verify(rparity)[0] == 2
    ran = rparity(f"verify port.py:f --against legacy.R:f {accepted}")
    assert ran.status == 0
    assert "known and meant" in ran.text


def test_an_acceptance_of_a_gap_that_has_closed_fails(rparity):
    write(f"f <- function(obs, sim) {{ {SAME}; mean(abs(obs - sim)) }}", MAE)
    assert verify(rparity, "--live --accept one-answer=once")[0] == 1


def test_what_a_narrowing_excludes_is_listed_and_does_not_block(rparity):
    write(
        f'f <- function(obs, sim, mode = "a") {{\n  {SAME}\n  if (anyNA(obs)) return(-1)\n'
        '  if (mode == "b") return(-2)\n  mean(abs(obs - sim))\n}',
        MAE,
    )
    status, report = verify(rparity, "--live --skip missing --option mode=a")
    assert status == 0
    assert [place.partition(",")[0] for place in report["not_run"]["reference"]] == [
        "legacy.R:3",
        "legacy.R:4",
    ]
    assert {"missing values", "mode other than a"} <= set(report["not_tested"])


def test_dropped_calls_block_a_pass(rparity):
    write(f"f <- function(obs, sim, how = mean) {{ {SAME}; how(abs(obs - sim)) }}", MAE)
    Path("run.R").write_text('source("legacy.R"); f(c(1, 2), c(2, 5)); f(c(1, 2), c(2, 5), median)')
    rparity("capture run.R --function f")
    status, report = verify(rparity, "--live")
    assert (status, gaps(report)) == (2, ["calls-dropped"])
    assert verify(rparity, "--skip captured")[0] == 0


def test_cases_without_a_value_are_counted_apart(rparity, without_r):
    without_r()
    Path("d.csv").write_text(
        "g,y,f\n" + "".join(f"{g},{y},{y}.5\n" for g in "ab" for y in (1, 2, 4, 7)) + "a,NA,1\nb,NA,2\n"
    )
    command = (
        "verify errmetrics.r.metrics:mse --against Metrics::mse --data d.csv --actual y --predicted f --by g"
    )
    assert "your data: all" not in rparity(command).output.splitlines()[0].replace(
        "variations of your data", ""
    )
    ran = rparity(f"{command} --only data")
    assert ran.status == 2
    assert "no-value-compared" in ran.text


def test_near_misses_that_no_case_tells_and_lines_that_did_not_run_are_listed(rparity):
    port = MAE.replace("\n", "\n    if mode:\n        return 0\n")
    write(f"f <- function(obs, sim) {{\n  {SAME}\n  mean(abs(obs - sim))\n}}", port)
    status, report = verify(rparity, "--live")
    [missed] = report["near_misses"]["not_caught"]
    assert (status, missed["place"], missed["code"]) == (0, "legacy.R:3", "obs - sim")
    assert report["near_misses"]["tried"] >= 10
    assert report["not_run"]["port"] == ["port.py:20"]
    assert "more than 100,037 values" in report["not_tested"]


def test_recording_twice_gives_the_same_bytes_and_few_of_them(rparity):
    write(*FAULTS["huber"][:2])
    recorded = []
    for _ in range(2):
        assert verify(rparity, "--live")[0] == 0
        [path] = Path("parity").iterdir()
        recorded.append(path.read_bytes())
    assert recorded[0] == recorded[1]
    assert len(recorded[0]) < 120_000


@pytest.mark.parametrize(
    ("obs", "gap"),
    [
        ("np.where(obs == -9999, np.nan, obs)", "constant-not-tried:-9999"),
        ("np.where(obs / 4e7 == 1, 0, obs)", "constant-not-tried:40000000"),
        ("np.where(np.isin(obs, [777]), 0, obs)", "constant-not-tried:777"),
        ("np.where(obs == CODE, 0, obs)", "constant-not-tried:888"),
    ],
)
def test_a_replay_does_not_pass_a_port_that_has_gained_a_limit(rparity, obs, gap):
    r_code = f"f <- function(obs, sim) {{ {SAME}; mean(abs(obs - sim)) }}"
    write(r_code, MAE)
    assert verify(rparity, "--live")[0] == 0
    write(r_code, "CODE = 888\n" + MAE.replace("(obs, sim)))", f"({obs}, sim)))"))
    status, report = verify(rparity, "--skip forms")
    assert (status, gaps(report)) == (2, [gap])
    assert verify(rparity, "--live")[0] == 1


def test_a_replay_passes_a_faithful_port_that_has_gained_a_factor(rparity):
    r_code = f"f <- function(obs, sim) {{ {SAME}; mean(abs(obs - sim)) }}"
    write(r_code, MAE)
    assert verify(rparity, "--live")[0] == 0
    write(r_code, MAE + "\nplain = f\ndef f(obs, sim):\n    return 0.25 * plain(obs, sim) * 4\n")
    assert verify(rparity)[0] == 0


def test_a_narrowed_run_does_not_weaken_the_recording_of_the_whole(rparity):
    write(*FAULTS["huber"][:2])
    whole = verify(rparity, "--live")[1]["near_misses"]
    verify(rparity, "--live --only missing")
    assert verify(rparity)[1]["near_misses"] == whole


TABLE = "site,date,obs,sim,note\n" + "".join(
    f"{'abc'[row % 3]},2021-{1 + row // 6:02}-{1 + row:02},{10 + row * row % 7}.5,{9 + row % 5}.25,{row}\n"
    for row in range(24)
)


@pytest.mark.parametrize(
    ("r_body", "body", "right", "wrong"),
    [
        ("d <- na.omit(d); sum(d$obs - d$sim)", "d = d.dropna()", "()", "(subset=['obs', 'sim'])"),
        (
            "sum((d$obs - d$sim)[as.integer(format(d$date, '%m')) %in% 4:9], na.rm = TRUE)",
            "d = d[d['date'].dt.month.between(4, 9)]",
            "4, 9",
            "4, 8",
        ),
    ],
)
def test_a_table_is_varied_in_its_dates_and_in_columns_that_the_code_does_not_name(
    rparity, r_body, body, right, wrong
):
    Path("d.csv").write_text(TABLE)
    for written, status in ((body, 0), (body.replace(right, wrong), 1)):
        write(
            f"f <- function(d) {{ {r_body} }}", f"def f(d):\n    {written}\n    return (d.obs - d.sim).sum()"
        )
        assert verify(rparity, "--data d.csv --live")[0] == status


def test_the_labels_and_dates_in_the_code_of_either_side_are_put_into_a_table(rparity, monkeypatch):
    monkeypatch.setenv("TOKEN", "hush-hush")
    Path("d.csv").write_text(TABLE)
    r_code = """token <- Sys.getenv("TOKEN")
    f <- function(d) sum(d$obs[!d$site %in% c("west", "test", token) &
                               d$date >= as.Date("2021-02-20")], na.rm = TRUE)
    """
    port = """import os, pandas as pd
TOKEN = os.environ["TOKEN"]
def f(d):
    is_late = d["date"] >= pd.Timestamp("2021-02-20")
    return d.obs[~d.site.isin(["west", "test", TOKEN]) & is_late].sum()
"""
    for labels, status in (('"west", "test"', 0), ('"west"', 1), ('"west", "test", "dummy"', 1)):
        write(r_code, port.replace('"west", "test"', labels))
        assert verify(rparity, "--data d.csv --live")[0] == status
    assert not any("hush" in path.read_text() for path in Path("parity").rglob("*.json"))


def test_a_branch_that_only_round_numbers_reach_is_run(rparity):
    r_code = "f <- function(x) if (sum(is.na(x)) == 5 && length(x) > 6) -1 else sum(x, na.rm = TRUE)"
    port = "def f(x):\n    return -1 if np.isnan(vector(x)).sum() == 5 and len(x) > 6 else np.nansum(x)"
    write(r_code, port)
    assert verify(rparity, "--live")[0] == 0
    write(r_code, port.replace("-1", "0"))
    assert verify(rparity)[0] == 1


def test_a_first_parameter_named_like_a_group_can_hold_numbers(rparity):
    port = "def f(station, gridded):\n    return np.abs(np.subtract(*vectors(station, gridded))).sum()"
    write(
        "f <- function(station, gridded) { stopifnot(length(station) == length(gridded))\n"
        "  sum(abs(station - gridded)) }",
        port,
    )
    assert verify(rparity, "--live")[0] == 0
