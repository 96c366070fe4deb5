"""R's random numbers. The tests that are not marked `needs` run on NumPy alone."""

import math
import subprocess
from statistics import NormalDist

import numpy as np
import pytest

from errmetrics.r import RNG
from errmetrics.r.random_numbers import normal

KINDS = ["Rejection", "Rounding"]


def test_the_right_values_of_the_field_reports():
    assert RNG(11).sample_int(8, 6).tolist() == [2, 8, 1, 6, 5, 7]
    assert RNG(11).sample_int(4, 8, True, [0.1, 0.5, 0.15, 0.25]).tolist() == [2, 2, 4, 2, 2, 1, 2, 2]


def test_walkers_method_and_ties_as_r_4_5_printed_them():
    even = np.ones(256)
    assert RNG(1).sample_int(256, 6, True, even).tolist() == [249, 167, 162, 215, 14, 187]
    assert RNG(1, "Rounding").sample_int(256, 6, True, even).tolist() == [68, 96, 147, 233, 52, 230]
    assert RNG(1).sample_int(256, 1, prob=even).tolist() == [69]
    assert (even == 1).all()


@pytest.mark.parametrize(
    ("prob", "replace", "message"),
    [
        ([1, 2], True, "2 weights for 3 items"),
        ([1, -1, 1], True, "position 1 is -1"),
        ([1, None, 1], True, "position 1 is nan"),
        ([1, 1, math.inf], True, "position 2 is inf"),
        ([0, 0, 0], True, "0 positive weights"),
        ([0, 1, 0], False, "1 positive weights, and this sample needs 2"),
        ([1, "2", 3], True, "prob must hold numbers"),
    ],
)
def test_weights_that_r_refuses_are_refused_and_draw_nothing(prob, replace, message):
    generator = RNG(1)
    with pytest.raises(ValueError, match=message):
        generator.sample_int(3, 2, replace, prob)
    assert generator.runif(1) == RNG(1).runif(1)


def test_normal_quantiles_of_arrays_are_the_standard_librarys_in_every_region():
    small = np.geomspace(1e-16, 0.5, 2000)
    chances = np.concatenate([small, 1 - small, [0.075, 0.925]])
    expected = [NormalDist().inv_cdf(chance) for chance in chances]
    np.testing.assert_allclose(normal.quantiles(chances), expected, rtol=2e-15)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [500, 33_000, 70_000])
def test_a_short_sample_starts_as_a_long_one_does(n, kind):
    long = RNG(3, kind).sample_int(n, n)
    assert sorted(long) == list(range(1, n + 1))
    assert RNG(3, kind).sample_int(n, 399).tolist() == long[:399].tolist()


def weighted_calls(generator):
    weights = [
        generator.random,
        np.ones,
        lambda n: np.full(n, 0.1),
        lambda n: generator.integers(0, 4, n),
        lambda n: generator.random(n).round(1),
        lambda n: generator.lognormal(0, 4, n),
        lambda n: np.where(np.arange(n) < 200, 1, 1e-9),
        lambda n: np.where(np.arange(n) < 201, 1, 0),
    ]
    for n in [1, 2, 3, 7, 50, 200, 201, 256, 257, 1000, *generator.integers(4, 600, 20), 32_769, 70_000]:
        for make in weights:
            prob = np.asarray(make(n), float)
            if positive := np.count_nonzero(prob):
                for size in (0, 1, 300) if n < 10_000 else (40_000,):
                    yield n, size, True, prob
                for size in (1, positive // 2, positive) if n < 10_000 else (20,):
                    yield n, size, False, prob


def uniform_calls(generator):
    edges = [2**bits + step for bits in (1, 2, 7, 9, 15, 16) for step in (-1, 0, 1, 150)]
    for n in [
        *edges,
        *generator.integers(1, 3000, 40),
        300_000,
        10**7,
        10**7 + 1,
        2**15 + 300,
        2**31,
        2**33 + 5,
        4 * 10**15,
    ]:
        for size in (0, 1, 150, 399, 400, 1000, min(n, 300_000)):
            yield n, size, True, []
            if size <= n:
                yield n, size, False, []


REPLAY = """
files <- commandArgs(TRUE)
calls <- file(files[1], "rb")
answers <- file(files[2], "wb")
suppressWarnings(set.seed(7, sample.kind = files[3]))
while (length(call <- readBin(calls, "double", 4))) {
  prob <- if (call[4] > 0) readBin(calls, "double", call[4])
  drawn <- suppressWarnings(sample.int(call[1], call[2], call[3] == 1, prob))
  writeBin(c(drawn, runif(1), rnorm(call[2] %% 500)), answers)
}
close(answers)
"""


@pytest.mark.needs("program:Rscript")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("calls_from", [weighted_calls, uniform_calls])
def test_each_sample_and_the_stream_after_it_are_rs(calls_from, kind, tmp_path):
    calls = list(calls_from(np.random.default_rng(0)))
    (tmp_path / "replay.R").write_text(REPLAY)
    np.concatenate([[*call, len(prob), *prob] for *call, prob in calls], dtype=float).tofile(
        tmp_path / "calls"
    )
    subprocess.run(["Rscript", "--vanilla", "replay.R", "calls", "answers", kind], cwd=tmp_path, check=True)
    theirs, generator = np.fromfile(tmp_path / "answers"), RNG(7, kind)
    for n, size, replace, prob in calls:
        drawn = generator.sample_int(n, size, replace, prob if len(prob) else None)
        ours = np.concatenate([drawn, generator.runif(1), generator.rnorm(size % 500)])
        assert np.array_equal(ours, theirs[: len(ours)]), (n, size, replace, prob[:5])
        theirs = theirs[len(ours) :]
    assert not len(theirs)
