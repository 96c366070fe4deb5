"""Measure how many machine-made faults `rparity verify` catches, and how often it names the right cause.

docs/evidence.md has the method. With no names, every function in evidence/corpus is measured.
"""

import argparse
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any
from unittest import mock

from faults import Fault, faults_of
from judging import Judge
from random_run import Sample, answer_of, as_case, draw_inputs, is_real, load, samples_of, tells_apart

from rparity.commands.verify.run import run_pairs
from rparity.commands.verify.settings import read_pair
from rparity.core.to_python import to_python
from rparity.oracles.altered import Altered
from rparity.oracles.mode import Mode
from rparity.oracles.project import parse_function
from rparity.reports.report import Report, Verdict
from rparity_reference.laboratory import Laboratory
from rparity_reference.session import RSession

CORPUS = Path(__file__).with_name("corpus")
LARGEST_CASE = 5000  # Faults that are run in this process have no time limit.
LAST_BIT = {"last-bit": "NumPy sums in another order than R"}

# Each row of the table, and the row that it is a share of.
ROWS = {
    "Functions": "",
    "Faithful ports that pass": "Functions",
    "… with `last-bit` accepted": "",
    "Faults made": "",
    "Real faults": "",
    "… caught by the faithful port's recording": "Real faults",
    "Real faults in the sample": "",
    "… caught by `--live`": "Real faults in the sample",
    "… given the right cause": "Real faults in the sample",
    "… given a wrong cause": "Real faults in the sample",
}


class Subject:
    """One function, in a project of its own."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder
        self.source = (CORPUS / f"{name}.py").read_text(encoding="utf-8")
        self.accept: Mapping[str, str] = {}
        for file in (f"{name}.R", "support.py"):
            shutil.copy(CORPUS / file, folder)
        (folder / "pyproject.toml").touch()
        self.function = parse_function(f"{name}.R:{name}", folder)

    def verify(self, sources: Sequence[str], live: bool) -> list[Report]:
        pairs = []
        for number, source in enumerate(sources):
            (self._folder / f"port_{number}.py").write_text(source, encoding="utf-8")
            port, against = f"port_{number}.py:{self.name}", f"{self.name}.R:{self.name}"
            pairs.append(read_pair({"port": port, "against": against, "accept": self.accept}))
        return run_pairs(pairs, self._folder, Mode(live))

    def record(self) -> Report:
        """Verify the faithful port. If it needs `last-bit` accepted, its faulty copies get that too."""
        [report] = self.verify([self.source], live=True)
        if any(cause.id in LAST_BIT for cause in report.causes):
            self.accept = LAST_BIT
            [report] = self.verify([self.source], live=False)
        return report

    def samples(self, laboratory: Laboratory, description: Mapping[str, Any]) -> list[Sample]:
        inputs = draw_inputs(self.name, description)
        answers = list(map(answer_of, laboratory.answer(list(map(as_case, inputs)))))
        return list(samples_of(load(self.source, self.name), inputs, answers))

    def recorded_samples(self, report: Report) -> list[Sample]:
        results = [result for result in report.results if result.status == "match" and not result.case.form]
        results = [result for result in results if result.case.size <= LARGEST_CASE]
        inputs = [{name: to_python(value) for name, value in r.case.arguments.items()} for r in results]
        answers = [answer_of(result.expected) for result in results]
        return list(samples_of(load(self.source, self.name), inputs, answers))


class Tally:
    def __init__(self, name: str) -> None:
        self._name = name
        self.counts = Counter({"Functions": 1})

    def note(self, row: str, holds: bool, otherwise: str) -> None:
        self.counts[row] += holds
        if not holds:
            print(f"{self._name}: {otherwise}", flush=True)


def _replay(subject: Subject, faults: Sequence[Fault], recorded: Sequence[Sample], tally: Tally) -> None:
    """A replay takes a second, so it is run only for the faults that no recorded case plainly shows."""
    row = "… caught by the faithful port's recording"
    unclear = [fault for fault in faults if not tells_apart(load(fault.source, subject.name), recorded)]
    tally.counts[row] = len(faults) - len(unclear)
    reports = subject.verify([fault.source for fault in unclear], live=False)
    for fault, report in zip(unclear, reports, strict=True):
        tally.note(
            row, report.verdict is Verdict.MISMATCH, f"{report.verdict.label} in a replay, {fault.change}"
        )


def _run_sample(subject: Subject, faults: Sequence[Fault], judge: Judge, tally: Tally) -> None:
    sources = [fault.source for fault in faults]
    tally.counts["Real faults in the sample"] = len(faults)
    # A report names a near miss by its id. The judge needs the change itself, to run it on other inputs.
    with mock.patch.object(Altered, "keep", autospec=True, side_effect=Altered.keep) as kept:
        reports = subject.verify(sources, live=True)
    edits = {miss.id: call.args[0].edits_of(miss) for call in kept.call_args_list for miss in call.args[1]}
    for fault, report in zip(faults, reports, strict=True):
        is_caught = report.verdict is Verdict.MISMATCH
        tally.note("… caught by `--live`", is_caught, f"{report.verdict.label} with --live, {fault.change}")
        if is_caught:
            causes = [cause for cause in report.causes if cause.id not in subject.accept]
            judgement = judge.judge(fault, load(fault.source, subject.name), causes, edits)
            said = f"{judgement} ({', '.join(cause.id for cause in causes)}), {fault.change}"
            tally.note("… given the right cause", judgement == "right", said)
            tally.counts["… given a wrong cause"] += judgement == "wrong"


def measure(name: str, description: Mapping[str, Any], sample_size: int) -> Counter[str]:
    """Return one function's counts for `ROWS`, and print them and whatever fell short."""
    sys.path.append(str(CORPUS))  # The ports import support.py.
    tally = Tally(name)
    with tempfile.TemporaryDirectory() as folder, RSession(None, None, Path(folder)) as session:
        subject = Subject(name, Path(folder))
        report = subject.record()
        tally.note("Faithful ports that pass", report.passed, f"the faithful port gets {report}")
        tally.counts["… with `last-bit` accepted"] = int(report.passed and bool(subject.accept))

        laboratory = Laboratory(session, subject.function)
        samples = subject.samples(laboratory, description)
        made = faults_of(subject.source)
        real = [fault for fault in made if is_real(load(fault.source, name), samples)]
        tally.counts.update({"Faults made": len(made), "Real faults": len(real)})

        if report.passed:  # Otherwise every copy of the port would count as caught.
            _replay(subject, real, subject.recorded_samples(report), tally)
            drawn = Random(f"sample {name}").sample(real, min(sample_size, len(real)))
            _run_sample(subject, drawn, Judge(laboratory, samples), tally)
    print(f"{name}: {', '.join(str(tally.counts[row]) for row in ROWS)}", flush=True)
    return tally.counts


def table(columns: Mapping[str, Counter[str]]) -> str:
    def cell(counts: Counter[str], row: str) -> str:
        whole = counts[ROWS[row]]
        return f"{counts[row]:,} ({counts[row] / whole:.1%})" if whole else f"{counts[row]:,}"

    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    rows += [[row, *(cell(counts, row) for counts in columns.values())] for row in ROWS]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    corpus = tomllib.loads((CORPUS / "inputs.toml").read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="functions in evidence/corpus")
    parser.add_argument("--sample", type=int, default=6, help="real faults to verify for each function")
    parser.add_argument("--jobs", type=int, default=1, help="functions to measure at once")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in corpus]:
        parser.error(f"evidence/corpus has no {', '.join(unknown)}")
    columns: dict[str, Counter[str]] = {}
    with ProcessPoolExecutor(arguments.jobs, get_context("spawn")) as pool:
        names = arguments.names or list(corpus)
        jobs = {name: pool.submit(measure, name, corpus[name], arguments.sample) for name in names}
        for name, job in jobs.items():
            column = "Written afterwards" if corpus[name].get("late") else "Used to improve the search"
            columns.setdefault(column, Counter()).update(job.result())
    print(table(columns))


if __name__ == "__main__":
    main()
