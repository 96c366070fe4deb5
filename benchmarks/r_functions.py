"""errmetrics.r beside the R functions that it mirrors, and live R beside a plain rpy2 loop."""

import os
import subprocess
import sys
from functools import partial

import numpy as np

from errmetrics.r import RNG
from rparity.catalogue import REFERENCES
from rparity.catalogue.prediction import as_python
from rparity_fixtures import RValue
from rparity_reference.installation import find_r_home
from rparity_reference.session import RFunction, RSession
from timing import r_seconds, row, seconds, series, table

PLAIN_LOOP = """
import timeit, numpy as np, rpy2.robjects as ro
mae, pairs = ro.r("Metrics::mae"), np.random.default_rng(0).random((10_000, 2, 100))
vector = lambda values: ro.rinterface.FloatSexpVector.from_memoryview(memoryview(values))
print(min(timeit.repeat(lambda: [mae(vector(a), vector(p))[0] for a, p in pairs], number=1, repeat=5)))
"""


def _inputs(n):
    generator = np.random.default_rng(0)
    actual, predicted = map(RValue.of, series(n))

    def whole(highest, size=n):
        return RValue.of(generator.integers(0, highest + 1, size))

    def queries():
        return RValue.of([whole(50, 10) for _ in range(n // 10)], "list")

    return {
        "pairs": {"actual": actual, "predicted": predicted},
        "vectors": {"actual": actual},
        "rounding": {"actual": actual, "digits": RValue.of_option(2)},
        "scores": {"actual": whole(1), "predicted": RValue.of(generator.random(n))},
        "labels": {"actual": whole(1), "predicted": whole(1)},
        "ratings": {"actual": whole(5), "predicted": whole(5)},
        "kappas": {"actual": RValue.of(generator.random(n))},
        "ranking": {"k": RValue.of_option(10), "actual": whole(n), "predicted": whole(n)},
        "rankings": {"k": RValue.of_option(10), "actual": queries(), "predicted": queries()},
    }


def mirrors(n=10**6):
    table(f"`errmetrics.r`, n = {n:,}")
    inputs = _inputs(n)
    with RSession() as session:
        for reference in REFERENCES.values():
            if reference.pinned or not reference.mirror:
                continue
            given = {
                role: inputs[reference.suite][role]
                for role in reference.parameters.values()
                if role != "weights"
            }
            theirs = r_seconds(session, f"{reference.name}({', '.join(given)})", given)
            ours = seconds(partial(reference.mirror, *map(as_python, given.values())))
            row(f"`{reference.name}`", ours, {"R": theirs}, 1)


def random_numbers(n=10**6):
    table(f"`RNG`, {n:,} draws")
    generator = RNG(1)
    work = {
        "stats::runif(n)": (partial(generator.runif, n), 1),
        "sample.int(100, n, TRUE)": (partial(generator.sample_int, 100, n, True), 1),
        "sample.int(n, n, TRUE)": (partial(generator.sample_int, n, n, True), 1),
        "sample.int(n, n)": (partial(generator.sample_int, n, n), None),
        "stats::rnorm(n)": (partial(generator.rnorm, n), None),
    }
    with RSession() as session:
        for code, (ours, target) in work.items():
            row(
                f"`{code}`",
                seconds(ours),
                {"R": r_seconds(session, code, {"n": RValue.of_option(n)})},
                target,
            )


def resampling():
    table("`RNG`, as scripts use it")
    generator = RNG(1)
    work = {  # R's code, ours, how many calls are timed together, and the target.
        "sample.int(150, 150, TRUE)": (partial(generator.sample_int, 150, 150, True), 2000, 1),
        "stats::rnorm(3e5)": (partial(generator.rnorm, 300_000), 1, 1),
        "sample.int(150, 150)": (partial(generator.sample_int, 150, 150), 2000, 0.3),
        "sample.int(3e5, 3e5)": (partial(generator.sample_int, 300_000, 300_000), 1, 0.3),
    }
    for code, (n, size, replace) in {
        "sample.int(100, 1e5, TRUE, 1:100)": (100, 10**5, True),
        "sample.int(1e3, 1e5, TRUE, 1:1e3)": (1000, 10**5, True),
        "sample.int(1e4, 1e3, FALSE, 1:1e4)": (10**4, 1000, False),
    }.items():
        work[code] = partial(generator.sample_int, n, size, replace, range(1, n + 1)), 1, None
    with RSession() as session:
        for code, (ours, calls, target) in work.items():
            theirs = r_seconds(session, f"for (call in seq_len({calls})) {code}", {})
            label = f"`{code}`" if calls == 1 else f"`{code}`, {calls:,} calls"
            row(label, calls * seconds(ours), {"R": theirs}, target)


def run_with_rpy2(code):
    environment = {**os.environ, "R_HOME": str(find_r_home())}
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, check=True
    ).stdout


def live():
    table("Live R, after start-up")
    pairs = np.random.default_rng(0).random((10_000, 2, 100))
    with RSession() as session:

        def ours():
            calls = [{"actual": RValue.of(a), "predicted": RValue.of(p)} for a, p in pairs]
            return list(session.answer(RFunction("mae", "Metrics"), calls))

        ours()
        row("10,000 cases of n = 100", seconds(ours), {"rpy2 loop": float(run_with_rpy2(PLAIN_LOOP))}, 2)
