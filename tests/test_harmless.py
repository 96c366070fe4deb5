"""Made-up calls and near misses change nothing, and a run ends even where they would not."""

from pathlib import Path

import pytest

from one_pair import MAE, SAME, verify, write

pytestmark = pytest.mark.needs("R")


@pytest.mark.parametrize(
    "deed", ['unlink("precious")', 'get(paste0("un", "link"))("precious")', 'cat(1, file = "precious")']
)
def test_made_up_options_and_near_misses_do_no_harm(rparity, deed):
    write(f"f <- function(obs, sim, tidy = FALSE) {{ {SAME}; if (tidy) {deed}; mean(abs(obs - sim)) }}", MAE)
    Path("precious").write_text("mine")
    ran = rparity("verify port.py:f --against legacy.R:f --live")
    assert Path("precious").read_text() == "mine"
    assert "paste0" in deed or "no options were made up" in ran.text


@pytest.mark.parametrize(
    "deed",
    [
        'write.csv(obs, "precious")',
        'try(unlink("precious"), silent = TRUE)',
        'get(paste0("save", "RDS"))(obs, "precious")',
        'to <- file("precious"); writeLines("a", to); close(to)',
        'if (length(obs) > 50) cat(1, file = "precious", append = TRUE)',
        pytest.param('data.table::fwrite(list(obs), "precious")', marks=pytest.mark.needs("R:data.table")),
    ],
)
def test_a_function_that_would_change_a_file_is_stopped(rparity, deed):
    write(f"f <- function(obs, sim) {{ {SAME}; {deed}; mean(abs(obs - sim)) }}", MAE)
    Path("precious").write_text("mine")
    ran = rparity("verify port.py:f --against legacy.R:f --live")
    assert (ran.status, Path("precious").read_text()) == (2, "mine")
    assert "would change precious" in ran.text or "would call fwrite()" in ran.text


def test_a_function_may_use_a_temporary_file(rparity):
    scratch = "path <- tempfile(); saveRDS(obs, path); obs <- readRDS(path); unlink(path)"
    write(f"f <- function(obs, sim) {{ {SAME}; {scratch}; mean(abs(obs - sim)) }}", MAE)
    assert verify(rparity, "--live")[0] == 0


def test_a_near_miss_that_hangs_is_dropped(rparity):
    write(
        f"f <- function(obs, sim) {{ {SAME}; i <- 0; while (i < 3) i <- i + 1; i * mean(abs(obs - sim)) }}",
        MAE.replace("return", "return 3 *"),
    )
    assert verify(rparity, "--live")[0] == 0


def test_a_port_that_is_quadratic_is_spared_the_longest_vectors(rparity):
    spin = (
        "\n    end = time.thread_time() + np.size(obs) ** 2 * 2e-9\n    while time.thread_time() < end: pass"
    )
    port = "import time\n" + MAE.replace("\n", spin + "\n")
    write("", port)
    status, report = verify(rparity, "--skip unequal-lengths", "Metrics::mae")
    assert status == 0
    assert "more than 10,037 values" in report["not_tested"]


def test_a_function_that_recurses_is_spared_long_vectors(rparity):
    total = "total <- function(e) if (length(e)) e[1] + total(e[-1]) else 0\n"
    port = MAE.replace("mean", "sum")
    write(total + f"f <- function(obs, sim) {{ {SAME}; total(abs(obs - sim)) }}", port)
    assert verify(rparity, "--live")[0] == 0
