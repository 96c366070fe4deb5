"""`rparity diff`: what moved between two versions, or two sets of recordings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import recorded_cases
from rparity.catalogue.prediction import with_allowance
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.notation import counted
from rparity.core.result import Cause, Result
from rparity.core.tolerance import POLICY
from rparity.diagnosis.diagnosis import Diagnosis, note_cause
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import Probed, modelled
from rparity.reports.causes import cause_blocks, findings
from rparity.reports.document import Block, Facts, Heading, Inline
from rparity.reports.report import Report
from rparity_fixtures import Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion
from rparity_reference.recording import SHIPPED, Recording

_WITHOUT_MODEL = Probed(lambda _: None)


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
        results.append(
            Result(
                prefix + seen.case.id,
                "recording",
                seen.case,
                seen.expected,
                seen.got,
                "mismatch" if found else "match",
                found,
            )
        )
    for cause in diagnosis.causes.values():
        note_cause(causes, cause)
    return results


def _locate(name: str) -> Path:
    label, _, function = name.partition("::")
    package, _, version = label.partition("@")
    for folder in (label, package):
        files = (
            sorted((SHIPPED / folder).glob("*.json"))
            if folder.replace("@", "").replace(".", "").isalnum()
            else []
        )
        if files and (folder == label or Recording.read(files[0]).header.packages.get(package) == version):
            if not function:
                return SHIPPED / folder
            if (path := SHIPPED / folder / f"{function}.json") in files:
                return path
    if Path(name).exists():
        return Path(name)
    labels = [folder.name for folder in SHIPPED.iterdir()]
    raise CouldNotCheck(
        f"{name} is neither a recorded package nor a path.{suggestion(name, [*labels, *REFERENCES])} "
        "Record a version with rparity record --r-library DIR."
    )


def _read(name: str) -> dict[tuple[str, str], Recording]:
    """Return recordings by package folder and function; the folder is "" if `name` is a single package."""
    path = _locate(name)
    if path.is_file():
        return {("", path.stem): Recording.read(path)}
    files = {("", file.stem): file for file in sorted(path.glob("*.json"))}
    files = files or {(file.parent.name, file.stem): file for file in sorted(path.glob("*/*.json"))}
    if not files:
        raise CouldNotCheck(f"{path} holds no recordings.")
    if len(folders := {folder for folder, _ in files}) == 1 and folders != {""}:
        files = {("", function): file for (_, function), file in files.items()}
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


def diff(old_name: str, new_name: str) -> Report:
    olds, news = _read(old_name), _read(new_name)
    if len(olds) == len(news) == 1:
        news = dict(zip(olds, news.values(), strict=True))
    shared_folders = {folder for folder, _ in olds} & {folder for folder, _ in news}
    results: list[Result] = []
    causes: dict[str, Cause] = {}
    unpaired = [
        "::".join(filter(None, key)) for key in sorted(olds.keys() ^ news.keys()) if key[0] in shared_folders
    ]
    for key in sorted(olds.keys() & news.keys()):
        old, new, name = olds[key].entries, news[key].entries, "::".join(filter(None, key))
        reference = _reference_of(key[1], olds[key])
        known = {case.hash: case for case in recorded_cases(reference)} if reference else {}
        ids = [id_ for id_, entry in old.items() if id_ in new and new[id_].input == entry.input]
        unpaired += [f"{name}/{id_}" for id_ in sorted((old.keys() | new.keys()) - set(ids))]
        cases = [replace(known.get(old[id_].input, Case("", {}, ())), id=id_) for id_ in ids]
        outcomes = [old[id_].outcome for id_ in ids], [new[id_].outcome for id_ in ids]
        if reference:
            outcomes = list(map(partial(with_allowance, reference), cases, outcomes[0])), outcomes[1]
        results += moved(reference, cases, *outcomes, ("The new one", "the old one"), causes, f"{name}/")
    changed = [result for result in results if result.status == "mismatch"]
    gaps = (
        f"functions or cases on one side only, or with other inputs: {len(unpaired):,}, such as {unpaired[0]}"
        if unpaired
        else ""
    )
    if not results or (unpaired and not changed):
        raise CouldNotCheck(
            f"{old_name} and {new_name} cannot be compared in full: {gaps or 'they share no case'}."
        )
    sides = {"Old": olds, "New": news}
    facts = {
        side: "; ".join(dict.fromkeys(item.header.versions() for item in of.values()))
        for side, of in sides.items()
    }
    lone = sorted({folder for folder, _ in (*olds, *news)} - shared_folders)
    if lone or gaps:
        facts["Not compared"] = "; ".join(filter(None, [gaps, *lone]))
    shown: list[tuple[str, Inline]] = [*facts.items(), ("Tolerance", POLICY)]
    found = findings(changed, causes)
    blocks: list[Block] = [Facts(shown)]
    if found:
        blocks += [Heading("What moved", anchor="moved"), *cause_blocks(found, ("old", "new"), drift=True)]
    headline = (
        f"{len(changed):,} of {counted(len(results), 'case')} moved."
        if changed
        else f"none of {counted(len(results), 'case')} moved."
    )
    machine_facts = {label.lower().replace(" ", "_"): text for label, text in shown}
    return Report(
        f"{old_name} to {new_name}",
        headline,
        results,
        [item.cause for item in found],
        blocks,
        dict(machine_facts),
    )
