"""Gather the cases of a verification: the user's own, the shipped fixtures, and the Python-only forms."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import Options
from rparity.commands.verify.settings import Pair
from rparity.commands.verify.target import CAPTURED, Target, captured_folder, results_path, slug
from rparity.core.case import R_ONLY_TAGS, Case
from rparity.core.notation import option_text
from rparity.core.traits import TAGS
from rparity.ports.forms import FORMS
from rparity.reports.causes import EDGES, FORMS_GROUP, ORDINARY, OWN_DATA
from rparity_fixtures import Fixture, read_fixtures, suite
from rparity_fixtures.errors import CouldNotCheck, suggestion
from rparity_reference.recording import Entry, Recording

MOST_CASES = 1_000_000
_OWN_TAGS = ("data", CAPTURED, "cases")


def group_of(case: Case) -> str:
    if case.form:
        return FORMS_GROUP
    if any(tag in _OWN_TAGS for tag in case.tags):
        return OWN_DATA
    return ORDINARY if "clean" in case.tags else EDGES


def kept_path(root: Path, target: Target) -> Path:
    """Return the file for the fixtures that fuzzing found."""
    return root / "parity" / "fixtures" / slug(target.name)


class Plan:
    def __init__(self, pair: Pair, target: Target, folder: Path, root: Path) -> None:
        self._pair, self._target, self._folder = pair, target, folder
        self.options: Options = target.own_names(pair.options | pair.r_options)
        self.scripts_results: list[Entry] = []  # What captured calls returned at the time.
        own = [*self._from_data(), *self._from_files(root)]
        kept = read_fixtures(path) if (path := kept_path(root, target)).exists() else []
        shipped = self.cases_of(suite(target.suite) if target.suite else ())
        known = {*TAGS, *_OWN_TAGS, "fuzz", *FORMS, *(tag for case in own for tag in case.tags)}
        for tag in (*pair.only, *pair.skip):
            if tag not in known:
                raise CouldNotCheck(
                    f"There is no tag {tag!r}.{suggestion(tag, known)} The tags are: {', '.join(TAGS)}."
                )
        self._offered = [*shipped, *self._forms(shipped)]
        self.cases = [case for case in own if set(pair.skip).isdisjoint(case.tags)]
        self.cases += filter(self.is_wanted, [*self.cases_of(kept), *self._offered])
        if not self.cases:
            raise CouldNotCheck(self._why_nothing())
        if len(self.cases) > MOST_CASES:
            raise CouldNotCheck(f"{len(self.cases):,} cases are past the limit of {MOST_CASES:,}.")

    def _why_nothing(self) -> str:
        if self._target.suite:
            return "No case is left after --only and --skip."
        return (
            f"No shipped fixture fits {self._target.name}({', '.join(self._target.signature.names)}). Set "
            "its scalar arguments with --option NAME=VALUE, or bring cases with --data and --column, "
            "--cases or rparity capture."
        )

    def is_wanted(self, case: Case) -> bool:
        only, tags = set(self._pair.only), set(case.tags)
        return (
            not tags & set(self._pair.skip) and bool(tags & only or not only) and tags & R_ONLY_TAGS <= only
        )

    def cases_of(self, fixtures: Iterable[Fixture]) -> list[Case]:
        return make_cases(fixtures, self._target.parameters, self.options)

    def _forms(self, shipped: Sequence[Case]) -> list[Case]:
        bases = {case.fixture_id: case for case in shipped}
        return [
            replace(base, id=f"form/{name}", tags=("forms", name, *{"missing"} & {*base.tags}), form=name)
            for name, form in FORMS.items()
            if (base := bases.get(form.fixture)) and len(form.convert) <= len(base.data)
        ]

    def _own(self, fixtures: Iterable[Fixture], prefix: str, tag: str, source: object) -> list[Case]:
        """Make cases of fixtures whose inputs go by role, or by the reference's own names."""
        target, cases = self._target, []
        by_role = {role: name for name, role in target.parameters.items()}
        for fixture in fixtures:
            inputs = {
                key if key in target.signature.names else by_role.get(key, key): value
                for key, value in fixture.inputs.items()
            }
            data = [by_role[role] for role in ("actual", "predicted") if role in by_role]
            unknown = (
                []
                if "..." in target.signature.names
                else [key for key in inputs if key not in target.signature.names]
            )
            if unknown or any(name not in inputs for name in data):
                raise CouldNotCheck(
                    f"{source} gives ({', '.join(fixture.inputs)}), which does not fit "
                    f"{target.name}({', '.join(target.signature.names)})."
                )
            options = {name: value for name, value in self.options.items() if name not in inputs}
            named = Fixture(
                f"{prefix}{fixture.id}", inputs, (tag, *(t for t in fixture.tags if t != "clean"))
            )
            [case] = make_cases([named], {name: name for name in inputs}, options)
            cases.append(replace(case, data=tuple(data)))
        return cases

    def _from_data(self) -> list[Case]:
        pair = self._pair
        if not pair.data:
            return []
        from rparity.inputs.tables.table import read_table

        roles = self._target.parameters.values()
        columns = {
            role: name for role, name in (("actual", pair.actual), ("predicted", pair.predicted)) if name
        }
        if not pair.columns and (
            absent := [role for role in ("actual", "predicted") if role in roles and role not in columns]
        ):
            raise CouldNotCheck(
                f"Name the column of {pair.data} that holds the {absent[0]} values, with --{absent[0]}."
            )
        if self._target.suite not in (None, "pairs", "vectors", "scores", "labels", "ratings", "kappas"):
            raise CouldNotCheck(
                f"{self._target.name} does not take columns of numbers. Bring cases with --cases."
            )
        names = list((columns | pair.columns).values())
        table = read_table(
            self._folder / pair.data, names, numeric=names, by=pair.by, sheet=pair.sheet, decimal=pair.decimal
        )
        groups = {
            label: {key: group[name] for key, name in (columns | pair.columns).items()}
            for label, group in table.groups.items()
        }
        stem = f"{pair.data}:{'~'.join((columns | pair.columns).values())}"
        fixtures = (
            Fixture(f"{stem}/{pair.by}={label}" if pair.by else stem, inputs)
            for label, inputs in groups.items()
        )
        return self._own(fixtures, "data/", "data", pair.data)

    def _from_files(self, root: Path) -> list[Case]:
        files = [(self._folder / name, name, "cases") for name in self._pair.cases]
        captured = captured_folder(root) / slug(self._target.name)
        files += [(captured, CAPTURED, CAPTURED)] * captured.exists()
        namesakes = captured.parent.glob(f"*--{slug(self._target.name.rpartition(':')[2])}")
        self._other_captures = sorted(set(namesakes) - {captured})
        cases = []
        for path, prefix, tag in files:
            cases += self._own(read_fixtures(path), f"{prefix}/", tag, path)
            if results_path(path).exists():
                self.scripts_results += Recording.read(results_path(path)).entries.values()
        return cases

    def not_tested(self) -> list[str]:
        """Return what the cases leave unexercised."""
        run = {tag for case in self.cases for tag in case.tags}
        offered = {tag for case in self._offered for tag in case.tags} if self._target.suite else set(TAGS)
        gaps = [words for tag, words in TAGS.items() if tag in offered - run - {"real", "seeded"}]
        variants = [variant for variant in self._target.variants if variant != self.options]
        settings = {
            f"{name}={option_text(value)}" if isinstance(value, bool) else name
            for variant in variants
            for name, value in variant.items()
        }
        if not self._target.is_built_in:
            given = {name for case in self.cases for name in case.arguments}
            settings = set(self._target.signature.names) - given - {"..."}
        gaps += [f"the calls captured in {path.name}" for path in self._other_captures]
        gaps += [f"the option {setting}" for setting in sorted(settings)]
        gaps += ["the defaults of the options set"] * bool(self.options)
        gaps += ["your own data"] * run.isdisjoint(_OWN_TAGS)
        return [*gaps, "warnings and the text of errors"]
