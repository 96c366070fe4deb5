"""Loads what a function needs into R, and learns from R what reading the code could not tell."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from rparity_fixtures import CouldNotCheck, RValue
from rparity_reference.dependencies import Facts
from rparity_reference.packing import fields
from rparity_reference.scripts import vocabulary as known
from rparity_reference.scripts.needs import Needs
from rparity_reference.scripts.program import Statement, relative

Ask = Callable[..., RValue]  # Calls a function of script.R by its name.
Seen = defaultdict[str, set[str]]  # What watching.R has noted, by kind.

_MOST_ROUNDS = 300


def _step(needs: Needs, statement: Statement, numbers: Mapping[str, int]) -> dict[str, object]:
    """Say whether to run a statement and which files it sources, or what stands in for it."""
    if statement not in needs.positions:  # The script ends before it.
        return {"run": False}
    writes = sorted(needs.effects.writes(statement) - {""})
    if statement in needs.needed:
        sources = [numbers[file] for file in needs.program.children.get(statement, ())]
        at_once = [name for name in writes if name not in needs.uses.delays]
        return {"run": True, "writes": at_once, "sources": sources}
    attach, load = needs.packages_of(statement)
    return {"run": False, "writes": writes, "attach": attach, "load": load}


def _plan(needs: Needs, folder: Path) -> dict[str, object]:
    files = needs.program.files
    numbers = {file: number for number, file in enumerate(files, start=1)}
    skipped = [needs.effects[statement] for statement in needs.skipped()]
    return {
        "files": [
            {
                "path": (folder / file).as_posix(),
                "steps": [_step(needs, item, numbers) for item in statements],
            }
            for file, statements in files.items()
        ],
        "names": sorted((needs.uses.reads | needs.uses.columns) - needs.effects.definitions.keys()),
        "delays": sorted(needs.uses.delays),
        "libraries": sorted(needs.uses.libraries),
        "calls": sorted(needs.uses.calls | needs.uses.reads),
        "packages": sorted(needs.uses.packages - {""}),
        "skipped_packages": sorted({name for uses in skipped for name in uses.packages} - {""}),
        "bare_calls": sorted({name for uses in skipped for name in uses.bare_calls}),
        "writers": sorted(filter(known.is_package_writer, needs.uses.calls)),
    }


def _with(earlier: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({*earlier, *more}))


def way_to_accept(seen: Seen) -> str:
    """Return the sentence, if any, that ends the message about a refused step."""
    if not seen["acceptable"]:
        return ""
    return (
        " rparity cannot see what that step does. If it is safe to run on any input, accept "
        f"{min(seen['acceptable'])} with a reason."
    )


class Script:
    """One function of a script. `seen` is filled by the session, as R reports."""

    def __init__(self, path: Path, name: str, folder: Path, profile: Path | None, seen: Seen) -> None:
        self._folder, self._seen = folder, seen
        self._profile = relative(profile, folder) if profile else None
        self.needs = Needs(relative(path.resolve(), folder), name, folder, Facts(), self._profile)

    def load(self, ask: Ask) -> list[str]:
        """Load until R shows nothing new. Return the packages that were loaded before, by other functions."""
        left_over = list(ask("start_afresh", self._folder.as_posix()).values)
        for _ in range(_MOST_ROUNDS):
            ran = self.needs
            self._seen["random"].clear()
            result = fields(ask("load_script", _plan(ran, self._folder)))
            self.needs = self._with_facts(self._facts_from(result))
            if (self.needs.needed, self.needs.program.children) == (ran.needed, ran.program.children):
                self._require_success(ask, result)
                return left_over
            ask("start_afresh", self._folder.as_posix())
        raise CouldNotCheck(f"Cannot tell what {ran.name} needs: each time it is loaded, it asks for more.")

    def has_missed_a_name(self) -> bool:
        """Tell whether a call has used a global that was not loaded. If so, the next `load` has it."""
        facts = self.needs.facts
        if self._seen["looked_up"] <= set(facts.looked_up):
            return False
        looked_up = _with(facts.looked_up, self._seen["looked_up"])
        self.needs = self._with_facts(replace(facts, looked_up=looked_up))
        return True

    def packages(self) -> set[str]:
        """Return the packages that the loaded code names."""
        needs = self.needs
        implied = (name for item in needs.skipped() for names in needs.packages_of(item) for name in names)
        return {*needs.uses.packages, *needs.uses.libraries, *implied}

    def _with_facts(self, facts: Facts) -> Needs:
        needs = self.needs
        return (
            needs
            if facts == needs.facts
            else Needs(needs.script, needs.name, self._folder, facts, self._profile)
        )

    def _statement(self, file: float | str, index: float | str) -> Statement:
        return list(self.needs.program.files.values())[int(file) - 1][int(index) - 1]

    def _facts_from(self, result: Mapping[str, RValue]) -> Facts:
        needs, facts = self.needs, self.needs.facts
        observed: defaultdict[Statement, dict[str, None]] = defaultdict(dict)
        for line in result["sourced"].values:
            file, index, path = line.split("\n", 2)
            observed[self._statement(file, index)][relative(path, self._folder)] = None
        sourced = dict(facts.sourced) if result["error"].values else {}
        for statement, files in observed.items():
            if statement not in needs.program.foreseen or list(files) != needs.program.children[statement]:
                sourced[statement.key] = tuple(files)
        drawers = [self._statement(*line.split("\n")) for line in self._seen["random"]]
        return Facts(
            dict(sorted(sourced.items())),
            _with(facts.looked_up, self._seen["looked_up"]),
            _with(facts.shared, self._seen["shared"]),
            _with(facts.stateful, self._seen["stateful"]),
            _with(facts.closures, self._seen["closures"]),
            _with(facts.random, (statement.key for statement in drawers)),
            _with(facts.setters, result["setters"].values),
        )

    def _require_success(self, ask: Ask, result: Mapping[str, RValue]) -> None:
        needs = self.needs
        place = self._statement(*result["place"].values).place if len(result["place"]) else needs.script
        if result["refused"].values:
            raise CouldNotCheck(
                f"{needs.name} may need {place}, but running it would {result['refused'].values[0]}. "
                "Checking changes nothing, so it stopped. Give that step a statement of its own, apart "
                f"from the definitions and settings.{way_to_accept(self._seen)}"
            )
        if result["error"].values:
            error = result["error"].values[0].strip()
            raise CouldNotCheck(f"R failed at {place}, which {needs.name} may need: {error}")
        if not ask("is_defined", needs.name).values[0]:
            raise CouldNotCheck(
                f"{needs.script} defines no `{needs.name}`; its functions are: "
                f"{', '.join(sorted(needs.effects.functions)) or 'none'}."
            )
        files_read = filter(os.path.isfile, self._seen["read"])
        needs.refuse_if_written(relative(path, self._folder) for path in files_read)
