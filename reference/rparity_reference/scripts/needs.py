"""Which statements of a script a function needs. Loading and staleness both take their answer from here."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path, PurePosixPath

from rparity_fixtures import CouldNotCheck
from rparity_reference.dependencies import Facts
from rparity_reference.scripts import vocabulary as known
from rparity_reference.scripts.effects import FOLDER, Effects, generics_and_classes
from rparity_reference.scripts.nodes import name_called
from rparity_reference.scripts.paths import may_name
from rparity_reference.scripts.program import Program, Statement, is_r_code, read_statements
from rparity_reference.scripts.uses import ANY_NAME, Uses

ORDER, NAMES = "<order>", "<names>"


def _hash(words: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(words).encode()).hexdigest()[:16]


def _until_its_end(statements: Sequence[Statement], name: str) -> Sequence[Statement]:
    """Cut a script where it quits, or where it clears the workspace and the function with it."""
    for place, statement in enumerate(statements):
        if name_called(statement.node) in ("quit", "q"):
            return statements[:place]
        if statement.clears_workspace and any(name in other.now.writes for other in statements[:place]):
            rest = [other.now for other in statements[place:]]
            if not any(name in uses.writes or uses.calls & known.SOURCES for uses in rest):
                return statements[:place]
    return statements


class Needs:
    """`needed` has the statements to run so that `name` is as the whole script would leave it.

    A position is a place in `statements`. A name is wanted `at` the position that reads it, and the functions
    that it holds read their globals at the position where they are `called`.
    """

    def __init__(
        self, script: str, name: str, folder: Path, facts: Facts, profile: str | None = None
    ) -> None:
        self.script, self.name, self.facts = script, name, facts
        self.program = Program(script, folder, facts.sourced)
        from_profile = (
            [item for item in read_statements(profile, folder) if item.is_function] if profile else []
        )
        self.statements = _until_its_end([*from_profile, *self.program.statements], name)
        self.effects = Effects(self.statements, name, facts.setters)
        self.needed: set[Statement] = set()
        self.uses = Uses()  # Of all that is needed.
        self._end = len(self.statements)
        self.positions: defaultdict[Statement, list[int]] = defaultdict(list)
        self._writers: defaultdict[str, list[int]] = defaultdict(list)
        for position, statement in enumerate(self.statements):
            self.positions[statement].append(position)
            for written in self.effects.writes(statement):
                self._writers[written].append(position)
        self._computed = [
            place for place, item in enumerate(self.statements) if any(self.effects[item].prefixes)
        ]
        self._shared, self._stateful = set(facts.shared), set(facts.stateful)
        self._used_in_loading: set[Statement] = set()
        self._visited: set[tuple[int, int]] = set()
        self._waiting: list[tuple[int, int]] = []
        self._find()

    def _find(self) -> None:
        self._want(self.name, self._end, self._end)
        for statement in self.statements:
            if self.effects.bears_on_any_code(statement) or statement in self.program.children:
                self._include(statement)
        for name in self.facts.looked_up:
            self._waiting += [(position, self._end) for position in self._writers_of(name)]
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.pop())
            self._add_methods()
            self._add_what_changes_in_place()
            self._add_random_draws()

    def _writers_of(self, name: str) -> list[int]:
        writers = self._writers.get(name, [])
        computed = [
            position
            for position in self._computed
            if name.startswith(tuple(filter(None, self.effects[self.statements[position]].prefixes)))
        ]
        return sorted({*writers, *computed}) if computed else writers

    def _want(self, name: str, at: int, called: int) -> None:
        for position in reversed(self._writers_of(name)):
            if position < at:
                self._waiting.append((position, called))
                statement = self.statements[position]
                if name in statement.assigns:
                    for file in self.program.children.get(statement, ()):  # As in `k <- source(path)$value`.
                        for last in self.program.files.get(file, [])[-1:]:
                            self._include(last)
                    return

    def _include(self, statement: Statement) -> None:
        if statement not in self.needed:
            self._waiting += [(position, self._end) for position in self.positions[statement]]

    def _names_in(self, uses: Uses) -> set[str]:
        """Return the globals to load. R reports any other that turns out to be used."""
        names = uses.reads | (uses.strings | uses.columns) & self.effects.functions
        names |= uses.columns & self.effects.constants
        if FOLDER in self._writers and any(map(known.USES_THE_FOLDER.fullmatch, uses.calls)):
            names.add(FOLDER)
        return names

    def _visit(self, position: int, called: int) -> None:
        if (position, called) in self._visited:
            return
        self._visited.add((position, called))
        statement = self.statements[position]
        if statement not in self.needed:
            self.needed.add(statement)
            self._waiting += [(other, called) for other in self.positions[statement]]
            if not statement.clears_workspace:
                self.uses.add(statement.now)
                self.uses.add(statement.later)
        if called < self._end:
            self._used_in_loading.add(statement)
        for name in self._names_in(statement.now):
            self._want(name, position, position)
            self._want(name, position, called)
        for name in self._names_in(statement.later):
            self._want(name, called, called)
            if not statement.is_function:
                self._want(name, position, position)

    def _add_methods(self) -> None:
        """An S3 method is needed if its generic is the user's or an operator, or its class may be met."""
        for name, definitions in self.effects.definitions.items():
            for generic, class_ in generics_and_classes(name):
                is_own = generic in self.uses.reads and generic in self.effects.functions
                is_own &= "UseMethod" in self.uses.calls
                is_internal = known.is_operator(generic) or generic in known.GROUP_GENERICS
                if is_own or is_internal or class_ in self.uses.strings or class_ in known.COMMON_CLASSES:
                    for statement in definitions:
                        if statement.is_function or (generic in self.uses.calls and not statement.now.calls):
                            self._include(statement)

    def _add_what_changes_in_place(self) -> None:
        for statement in self.needed:
            if not self.effects.writes(statement).isdisjoint(self.facts.closures):
                self._mind_lazy_arguments(statement)
        for statement in self.statements:
            reached = self.effects[statement]
            computes_a_name = any(reached.prefixes) and self.looks_up == ANY_NAME
            forces = self.uses.delays and (
                self.uses.delays & (reached.reads | reached.columns) or self.effects.computes_names(reached)
            )
            if computes_a_name or forces or self.effects.may_change(statement, self._shared, self._stateful):
                self._include(statement)

    def _mind_lazy_arguments(self, statement: Statement) -> None:
        """After `f <- make(k)`, f reads k only when it is first called. If k changes, that call matters."""
        for taker, name in statement.now.passes:
            later = [place for place in self._writers_of(name) if place > self.positions[statement][0]]
            if later and (taker in self.effects.definitions or not taker):
                for position, other in enumerate(self.statements[: later[-1] + 1]):
                    reached = self.effects[other]
                    may_call = statement.now.writes & reached.calls or self.effects.computes_names(reached)
                    if position in later or may_call:
                        self._include(other)

    def _add_random_draws(self) -> None:
        seeds = [
            place for place, item in enumerate(self.statements) if "set.seed" in self.effects[item].calls
        ]
        sure = [place for place in seeds if name_called(self.statements[place].node) == "set.seed"]
        if sure and "set.seed" not in self.uses.calls and any(map(known.DRAWS.fullmatch, self.uses.calls)):
            self._include(self.statements[sure[-1]])
        for statement in self.statements if self.facts.random and seeds else ():
            if statement in self.needed and statement.key in self.facts.random:
                for end in self.positions[statement]:
                    start = max((place for place in sure if place < end), default=seeds[0])
                    self._add_draws_between(self.statements[start:end], statement)

    def _add_draws_between(self, between: Sequence[Statement], drawer: Statement) -> None:
        for statement in between:
            calls = self.effects[statement].calls - self.effects.definitions.keys()
            if "set.seed" in calls or any(map(known.DRAWS.fullmatch, calls)):
                self._include(statement)
            elif statement not in self.needed and not all(map(known.never_draws, calls)):
                raise CouldNotCheck(
                    f"Cannot tell what {self.name} needs: {drawer.place} draws random numbers, and "
                    f"{statement.place} may draw some first. Call set.seed() just before {drawer.place}."
                )

    @property
    def looks_up(self) -> str | None:
        """ANY_NAME or ANY_FUNCTION, if the needed code computes the names that it looks up."""
        return ANY_NAME if known.SEES_ANY_NAME & self.uses.reads else self.effects.computes_names(self.uses)

    def skipped(self) -> list[Statement]:
        return [statement for statement in self.positions if statement not in self.needed]

    def packages_of(self, skipped: Statement) -> tuple[list[str], list[str]]:
        """Return the packages that a statement would have attached, and those with classes that it loads."""
        reached = self.effects[skipped]
        return sorted(reached.libraries), sorted(reached.packages & known.OWN_CLASSES)

    def refuse_if_written(self, files_read: Iterable[str]) -> None:
        """The whole script would make such a file anew, so what is on the disk may give other answers."""
        by_name = {PurePosixPath(file).name: file for file in files_read}
        for statement in self.skipped() if by_name else ():
            written = self.effects.files_written(statement)
            if written and (name := next(filter(written.fullmatch, sorted(by_name)), None)):
                raise CouldNotCheck(
                    f"{self.name} needs {by_name[name]}, which {statement.place} writes. Checking writes no "
                    "file, so move that step to a script of its own."
                )
        data = sorted(file for file in by_name.values() if not is_r_code(file))
        for statement in self._skipped_before_reading() if data else ():
            for path, file in product(self.effects[statement].paths, data):
                if may_name(path, self.effects.definitions, file):
                    raise CouldNotCheck(
                        f"Cannot tell what {self.name} needs: it reads {file}, and {statement.place} may "
                        "write that first. Spell out the name or the folder that is written, or move that "
                        "step to a script of its own."
                    )

    def _skipped_before_reading(self) -> list[Statement]:
        """Return the skipped statements after which needed code may read a file."""

        def reads(uses: Uses) -> bool:
            return any(map(known.USES_THE_FOLDER.fullmatch, uses.calls - known.SOURCES - known.MAKES_A_PATH))

        ends = [self._end for item in self.needed if reads(item.later)]
        ends += [self.positions[item][-1] for item in self.needed if reads(item.now)]
        return [item for item in self.statements[: max(ends, default=0)] if item not in self.needed]

    def digests(self) -> dict[str, str]:
        """Hash what is needed: by "file:name" each definition, by "file:" the rest, and ORDER and NAMES."""
        parts: defaultdict[str, list[str]] = defaultdict(list)
        order = []
        for statement in self.statements:
            if statement in self.program.foreseen:
                continue
            name = min(statement.assigns or self.effects[statement].writes, default="")
            if statement in self.needed:
                parts[f"{statement.file}:{name}"].append(statement.digest)
                is_alone = statement.is_function and len(self._writers[name]) == 1
                if not is_alone or statement in self._used_in_loading:
                    order.append(statement.digest)
            else:
                attached, loaded = self.packages_of(statement)
                for package in [*attached, *(f"{package}::" for package in loaded)]:
                    if package not in order:
                        parts[f"{statement.file}:"].append(package)
                        order.append(package)
        digests = {label: _hash(words) for label, words in sorted(parts.items())}
        return digests | {ORDER: _hash(order), NAMES: _hash(self._skipped_within_reach())}

    def _skipped_within_reach(self) -> list[str]:
        """Return each skipped assignment that running code could ask for, with its turn among the needed."""
        names, turn, found = set(self._names_within_reach()), 0, []
        for statement in self.statements:
            if statement not in self.needed:
                found += [f"{name} {turn}" for name in self.effects.writes(statement) & names]
            elif not statement.is_function and statement not in self.program.foreseen:
                turn += 1
        return sorted(found)

    def _names_within_reach(self) -> Iterable[str]:
        """Return the names that the needed code may ask for without spelling them as globals."""
        if self.looks_up == ANY_NAME:
            return self._writers
        functions = {
            name
            for name in self.effects.functions
            if self.looks_up or any(generic in self.uses.calls for generic, _ in generics_and_classes(name))
        }
        return functions | self.uses.columns
