"""Where the time goes when one R file has twelve pairs."""

import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from rparity.commands.verify.run import run_pairs
from rparity.commands.verify.settings import required_pairs
from rparity.oracles.mode import Mode
from rparity.ports.hosts import Hosts
from rparity_reference.process import RProcess
from timing import cells, duration, table
from waiting import SMALL, best_seconds, write_formulas

STEP_OF_REQUEST = {
    "try_calls": "R answers the cases and the spare inputs",
    "find_marks": "R finds the branches that each runs",
    "find_telling": "R runs the near misses",
    "measure_allowances": "R measures rounding",
    "find_jumps": "R measures rounding",
}
OTHER_REQUESTS = "R loads the function, takes in inputs and lists packages"
IN_PYTHON = "Python makes inputs, calls the port and writes the recording"
EMPTY_TESTS = "import pytest\n@pytest.mark.parametrize('n', range({count}))\ndef test_nothing(n): pass\n"
PYTEST = "pytest -q -p no:cacheprovider"


def _live_steps(root, pairs):
    """Return the reports, and the seconds of each step once R and the port's process have started."""
    steps, exchange, loads = Counter(), RProcess.exchange, []

    def timed(process, doing, request, seconds):
        started = time.perf_counter()
        answer = exchange(process, doing, request, seconds)
        if request[0] == "empty_pool":  # Each pair asks for this once.
            loads.append(started)
        if len(loads) > 1:
            steps[STEP_OF_REQUEST.get(request[0], OTHER_REQUESTS)] += time.perf_counter() - started
        return answer

    with Hosts() as hosts, mock.patch.object(RProcess, "exchange", timed):
        _, *reports = run_pairs([pairs[0], *pairs], root, Mode(live=True), hosts=hosts)
    assert all(report.passed for report in reports)
    steps[IN_PYTHON] = sum(report.seconds for report in reports) - steps.total()
    return reports, steps


def twelve_pairs():
    table("Where the time of 12 pairs goes", "Work", "Step", "Time")
    with tempfile.TemporaryDirectory() as folder:
        write_formulas(folder, SMALL * 2)
        root = Path(folder).resolve()
        runs = [_live_steps(root, required_pairs(root)) for _ in range(3)]
        reports, steps = min(runs, key=lambda run: run[1].total())
        for step, seconds in steps.most_common():
            cells("`--live`, without start-up", step, duration(seconds))
        count = sum(len(report.results) + 1 for report in reports)
        cells("Replay in pytest", "the whole run", duration(best_seconds(PYTEST, folder)))
        Path(folder, "test_parity.py").write_text(EMPTY_TESTS.format(count=count))
        cells("Replay in pytest", f"pytest on {count:,} empty tests", duration(best_seconds(PYTEST, folder)))
