"""Write one R function and its port into the project, and verify them."""

import json
from pathlib import Path

from r_projects import PRELUDE

SAME = "stopifnot(length(obs) == length(sim))"


def write(r_code, python):
    Path("legacy.R").write_text(r_code)
    Path("port.py").write_text(PRELUDE + python)


def verify(rparity, more="", against="legacy.R:f"):
    ran = rparity(f"verify port.py:f --against {against} --format json {more}")
    [report] = json.loads(ran.output[ran.output.index('{"verdict"') :].splitlines()[0])["reports"]
    return ran.status, report


def gaps(report):
    return [gap["id"] for gap in report["gaps"]]


MAE = "def f(obs, sim, mode=None):\n    return np.abs(np.subtract(*vectors(obs, sim))).mean()"
