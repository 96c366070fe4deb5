"""`rparity diff`: what moved between two versions, or two sets of recordings."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import recorded_cases
from rparity.catalogue.prediction import with_allowance
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.notation import counted
from rparity.core.result import Cause, Result, Status
from rparity.core.tolerance import POLICY
from rparity.diagnosis.diagnosis import Diagnosis, note_cause
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import Probed, modelled
from rparity.reports.causes import cause_blocks, findings
from rparity.reports.document import Block, Facts, Heading
from rparity.reports.report import Report
from rparity_fixtures import Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion
from rparity_reference.recording import SHIPPED, Recording

_WITHOUT_MODEL = Probed(lambda _: None)


class _Key(NamedTuple):
    """What pairs an old recording with a new one. `folder` is "" where a single package is compared."""

    folder: str
    function: str

    def __str__(self) -> str:
        return f"{self.folder}::{self.function}" if self.folder else self.function


def moved(
    reference: Reference | None,
    cases: Sequence[Case],
    old: Sequence[Outcome],
    new: Sequence[Outcome],
    names: tuple[str, str],
    causes: dict[str, Cause],
    prefix: str,
) -> list[Result]:
    """Compare one function's old and new answers. Their causes are added to `causes`."""
    models = modelled(reference) if reference else None
    observations = list(map(Observation, cases, old, new))
    diagnosis = Diagnosis(
        observations,
        lambda case: models(case) if models and case.arguments else _WITHOUT_MODEL,
        names=names,
    )
    results = []
    for seen in observations:
        found = () if agree(seen.expected, seen.got) else diagnosis.causes_of(seen)
        status: Status = "mismatch" if found else "match"
        results.append(
            Result(prefix + seen.case.id, "recording", seen.case, seen.expected, seen.got, status, found)
        )
    for cause in diagnosis.causes.values():
        note_cause(causes, cause)
    return results


def _shipped_folder(label: str) -> Path | None:
    """A version is in a folder of its own, or else may be the current one."""
    folders = {folder.name: folder for folder in SHIPPED.iterdir() if folder.is_dir()}
    package, _, version = label.partition("@")
    if label in folders:
        return folders[label]
    if package in folders:
        header = Recording.read(min(folders[package].glob("*.json"))).header
        if header.packages.get(package) == version:
            return folders[package]
    return None


def _locate(name: str) -> Path:
    label, _, function = name.partition("::")
    if folder := _shipped_folder(label):
        if not function:
            return folder
        if (path := folder / f"{function}.json") in folder.iterdir():
            return path
    if Path(name).exists():
        return Path(name)
    labels = [path.name for path in SHIPPED.iterdir()]
    raise CouldNotCheck(
        f"{name} is neither a recorded package nor a path.{suggestion(name, [*labels, *REFERENCES])} "
        "Record a version with rparity record --r-library DIR."
    )


def _read(name: str) -> dict[_Key, Recording]:
    path = _locate(name)
    if path.is_file():
        return {_Key("", path.stem): Recording.read(path)}
    files = {_Key("", file.stem): file for file in sorted(path.glob("*.json"))}
    files = files or {_Key(file.parent.name, file.stem): file for file in sorted(path.glob("*/*.json"))}
    if not files:
        raise CouldNotCheck(f"{path} holds no recordings.")
    if len({key.folder for key in files}) == 1:
        files = {key._replace(folder=""): file for key, file in files.items()}
    return {key: Recording.read(file) for key, file in files.items()}


def _reference_of(function: str, recording: Recording) -> Reference | None:
    packages = recording.header.packages
    names = [
        f"{label}::{function}"
        for package in packages
        for label in (f"{package}@{packages[package]}", package)
    ]
    by_call = (item for item in REFERENCES.values() if recording.header.call in (item.name, item.r_code))
    return next((REFERENCES[name] for name in names if name in REFERENCES), next(by_call, None))


def _compare(
    key: _Key, old: Recording, new: Recording, causes: dict[str, Cause]
) -> tuple[list[Result], list[str]]:
    """Return the results of the cases that both sides have with the same input, and the ids of the others."""
    reference = _reference_of(key.function, old)
    known = {case.hash: case for case in recorded_cases(reference)} if reference else {}
    ids = [id_ for id_, entry in old.entries.items() if id_ in new.entries]
    ids = [id_ for id_ in ids if old.entries[id_].input == new.entries[id_].input]
    cases = [replace(known.get(old.entries[id_].input, Case("", {}, ())), id=id_) for id_ in ids]
    before, after = ([side.entries[id_].outcome for id_ in ids] for side in (old, new))
    if reference:
        before = [with_allowance(reference, *pair) for pair in zip(cases, before, strict=True)]
    results = moved(reference, cases, before, after, ("The new one", "the old one"), causes, f"{key}/")
    return results, [f"{key}/{id_}" for id_ in sorted({*old.entries, *new.entries} - set(ids))]


def _versions(recordings: dict[_Key, Recording]) -> str:
    return "; ".join(dict.fromkeys(recording.header.versions() for recording in recordings.values()))


def _report(subject: str, results: list[Result], causes: dict[str, Cause], facts: dict[str, str]) -> Report:
    changed = [result for result in results if result.status == "mismatch"]
    found = findings(changed, causes)
    blocks: list[Block] = [Facts(list(facts.items()))]
    if found:
        blocks += [Heading("What moved", anchor="moved"), *cause_blocks(found, ("old", "new"), drift=True)]
    how_many = f"{len(changed):,}" if changed else "none"
    return Report(
        subject,
        f"{how_many} of {counted(len(results), 'case')} moved.",
        results,
        [item.cause for item in found],
        blocks,
        {label.lower().replace(" ", "_"): text for label, text in facts.items()},
    )


def diff(old_name: str, new_name: str) -> Report:
    olds, news = _read(old_name), _read(new_name)
    if len(olds) == len(news) == 1:  # Two single functions are compared, whatever they are called.
        news = dict(zip(olds, news.values(), strict=True))
    lone_folders = {key.folder for key in olds} ^ {key.folder for key in news}
    unpaired = [str(key) for key in sorted(olds.keys() ^ news.keys()) if key.folder not in lone_folders]
    results: list[Result] = []
    causes: dict[str, Cause] = {}
    for key in sorted(olds.keys() & news.keys()):
        compared, others = _compare(key, olds[key], news[key], causes)
        results += compared
        unpaired += others

    gaps = ""
    if unpaired:
        gaps = (
            f"functions or cases on one side only, or with other inputs: {len(unpaired):,}, "
            f"such as {unpaired[0]}"
        )
    if not results or (unpaired and all(result.status == "match" for result in results)):
        raise CouldNotCheck(
            f"{old_name} and {new_name} cannot be compared in full: {gaps or 'they share no case'}."
        )
    facts = {"Old": _versions(olds), "New": _versions(news)}
    if not_compared := "; ".join(filter(None, [gaps, *sorted(lone_folders)])):
        facts["Not compared"] = not_compared
    return _report(f"{old_name} to {new_name}", results, causes, facts | {"Tolerance": POLICY})
