"""Time ours beside its peers, and print the ratio as a row of a Markdown table."""

import timeit
import tracemalloc
import warnings

import numpy as np

from rparity_reference.session import RFunction


def seconds(function, budget=0.5):
    """Return the best of ten timings, each long enough to measure."""
    with warnings.catch_warnings(action="ignore"):
        once = timeit.timeit(function, number=1)
        number = max(1, int(budget / 10 / max(timeit.timeit(function, number=1) if once < 1 else once, 1e-6)))
        return min(timeit.repeat(function, number=number, repeat=10 if once < 1 else 2)) / number


def r_seconds(session, expression, arguments):
    """Return the best of five timings of `expression`, measured inside R."""
    code = f"""function({", ".join(arguments)}) {{
      time <- function(times) {{
        start <- Sys.time()
        for (i in seq_len(times)) suppressWarnings({expression})
        as.numeric(Sys.time() - start, units = "secs") / times
      }}
      time(1)
      once <- time(1)
      if (once > 1) once else min(replicate(5, time(ceiling(0.03 / max(once, 1e-5)))))
    }}"""
    [outcome] = session.answer(RFunction("timing", code=code), [arguments])
    assert outcome.error is None, outcome.error
    return outcome.values[0]


def extra_megabytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def duration(value):
    if value >= 1:
        return f"{value:.3g} s"
    if value >= 1e-3:
        return f"{value * 1e3:.3g} ms"
    return f"{value * 1e6:.3g} µs"


def table(title, *columns):
    columns = columns or ("Work", "Ours", "Fastest peer", "Ratio", "Target")
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}", flush=True)


def cells(*values):
    print(f"| {' | '.join(values)} |", flush=True)


def row(work, ours, peers, target=None):
    name, best = min(peers.items(), key=lambda peer: peer[1])
    verdict = "" if target is None else f"{target:g}×, {'met' if best / ours >= target else '**missed**'}"
    cells(work, duration(ours), f"{name}, {duration(best)}", f"{best / ours:.2f}×", verdict)


def series(n, missing=0.0, seed=0):
    """Return positive, skewed actuals and predictions, with that share of pairs incomplete."""
    generator = np.random.default_rng(seed)
    actual = generator.lognormal(3, 1, n)
    predicted = actual * generator.lognormal(0, 0.2, n)
    for values in (actual, predicted):
        values[generator.random(n) < missing / 2] = np.nan
    return actual, predicted
