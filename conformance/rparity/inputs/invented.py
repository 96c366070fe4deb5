"""Calls made up to fit a function: from the kinds of input that it accepts, its options and its constants."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from rparity.core.notation import option_text
from rparity.core.roles import Signature
from rparity.inputs.candidate import Candidate, Clues, Filling, Vector
from rparity.inputs.columns import replaced, with_entries
from rparity.inputs.domains import EIGHTHS, Domain
from rparity.inputs.labels import at_texts
from rparity.inputs.limits import as_share, at_limit, lengths_around, with_share
from rparity.inputs.variations import (
    number_pair,
    variations,
    varied_columns,
    with_gaps,
    with_runs_of_gaps,
    with_unequal_lengths,
)
from rparity_fixtures import Arguments, RValue
from rparity_fixtures.classes import frequency, row_count, series, take_rows, text
from rparity_fixtures.seeded import LONGEST, Seeded

LONG_LENGTHS = (1_037, 10_037, 100_037)
MOST_PORT_CONSTANTS = 6
_WRITTEN_OUT = 60  # Longer vectors are made from a seed.
_KEPT_LENGTHS = (7, 8, 5, 20, 31, 6)
_WITH_OPTIONS = ("gap-in", "gaps-in-each", "zero-row", "some-hits", "ties-in")
_GROUPS = ("south", "east", "north")


def trial_name(options: Mapping[str, Any]) -> str:
    return ",".join(
        f"{name}={value.filling if isinstance(value, Vector) else option_text(value)}"
        for name, value in options.items()
    )


def filled(filling: Filling, random: Random, count: int, domain: Domain) -> RValue:
    if filling == "weights":
        return RValue.of([random.randint(2, 40) / 8 for _ in range(count)])
    if filling == "groups":
        return text([*_GROUPS, *random.choices(_GROUPS, (3, 2, 1), k=count)][:count])
    if filling == "history":
        return domain.draw(random, max(count, domain.length) + 9)[0]
    return domain.draw(random, count)[1]


@dataclass(frozen=True)
class Maker:
    """Makes calls of one function. `fixed` has a value for each argument that every call needs."""

    signature: Signature
    fixed: Mapping[str, Any]

    def _arguments(self, data: Sequence[RValue], others: Mapping[str, RValue]) -> Arguments:
        given = dict(zip(self.signature.data, data, strict=False)) | dict(others)
        order = [*self.signature.names, *given]
        return {name: given[name] for name in sorted(given, key=order.index)}

    def draw(self, domain: Domain, seed: str, count: int = 0, options: Mapping[str, Any] = {}) -> Arguments:
        random = Random(f"{domain.name} {seed}")
        data = domain.draw(random, count or domain.length)
        others = {
            name: filled(value.filling, random, row_count(data[0]), domain)
            if isinstance(value, Vector)
            else RValue.of_option(value)
            for name, value in {**self.fixed, **options}.items()
        }
        return self._arguments(data, others)

    def of_length(self, domain: Domain, count: int, options: Mapping[str, Any] = {}) -> Arguments | None:
        """Return a call whose vectors have this length, or None if a seed cannot make them."""
        if count <= _WRITTEN_OUT:
            return self.draw(domain, f"length {count}", count, options)
        settings = {**self.fixed, **options}
        if not domain.spans or Vector("groups") in settings.values():
            return None
        per_unit = frequency(domain.draw(Random(0), domain.length)[0])

        def seeded(seed: int, span: tuple[float, float, float], timed: bool = True) -> RValue:
            vector = RValue.of_seed(Seeded(seed + count % 1000, count, *span))
            return series(vector, per_unit, 1001) if per_unit and timed else vector

        others = {}
        for place, (name, value) in enumerate(settings.items()):
            if not isinstance(value, Vector):
                others[name] = RValue.of_option(value)
            elif value.filling == "weights":
                others[name] = seeded(3000, (0.25, 5, 0.125), timed=False)
            else:
                others[name] = seeded(4000 + 1000 * place, domain.spans[1])
        return self._arguments([seeded(1000, domain.spans[0]), seeded(2000, domain.spans[1])], others)


def _draws(maker: Maker, main: Sequence[Domain], others: Sequence[Domain]) -> Iterator[Candidate]:
    for domain in main:
        for number, count in enumerate((domain.length, domain.length, *_KEPT_LENGTHS), start=1):
            count += domain.length if domain.length > 12 and number > 2 else 0
            yield Candidate(f"{domain.name}-{number}", maker.draw(domain, str(number), count))
    for domain in others:
        for number in (1, 2):
            yield Candidate(
                f"{domain.name}-{number}", maker.draw(domain, str(number), domain.length - number + 1)
            )


def spare_draws(
    maker: Maker,
    main: Sequence[Domain],
    others: Sequence[Domain],
    trials: Mapping[str, Sequence[Any]],
    seed: str,
) -> Iterator[Candidate]:
    """Yield calls without end. Most have one length and the default options, so that two can be blended."""
    random = Random(seed)
    for number in range(1, 10**9):
        domain = random.choice(main if random.random() < 0.7 or not others else others)
        count = domain.length if number % 3 else random.choice((1, 2, 3, 4, 5, 8, 9, 16, 17, 33))
        options = {}
        if number % 4 == 0:
            options = {
                name: random.choice(values)
                for name, values in trials.items()
                if values and random.random() < 0.5
            }
        arguments = maker.draw(domain, f"{seed} {number}", count, options)
        name, tags = f"{domain.name}-draw-{number}", ("options",) if options else ()
        if number % 6 == 0 and (varied := list(variations(arguments, seed=number))):
            variation = random.choice(varied)
            yield Candidate(
                f"{name}-{variation.name}", variation.arguments, (*tags, *variation.tags), spare=True
            )
        else:
            yield Candidate(name, arguments, tags, spare=True)


def _halves(maker: Maker) -> Iterator[Candidate]:
    """Yield calls whose answers are likely to lie halfway between two rounded values."""
    for number in range(1, 49):
        yield Candidate(
            f"halves-{number}", maker.draw(EIGHTHS, f"half {number}", 2 ** (number % 5)), spare=True
        )


def _as_given(maker: Maker, domain: Domain, trial: Mapping[str, Any], damaged: bool) -> Iterator[Candidate]:
    label = trial_name(trial)
    arguments = maker.draw(domain, label, domain.length, trial)
    yield Candidate(f"{label}/1", arguments, ("options",))
    if damaged:
        for variation in islice(with_gaps(arguments, varied_columns(arguments, frozenset())), 1):
            yield Candidate(f"{label}/{variation.name}", variation.arguments, ("options",))


def _with_options(maker: Maker, main: Sequence[Domain], clues: Clues, damaged: bool) -> Iterator[Candidate]:
    domain = main[0]
    for name, values in clues.trials.items():
        is_data = name in maker.signature.required and name in maker.signature.vectors
        tags = () if is_data else ("options",)
        if isinstance(default := maker.signature.defaults.get(name), bool | str) and values:
            # Given outright, it tells a port with another default from one that never makes this choice.
            yield from _as_given(maker, domain, {name: default}, damaged)
        for rank, value in enumerate(values):
            trial = {name: value}
            label = trial_name(trial)
            for number, one in enumerate((*main, domain), start=1):
                yield Candidate(
                    f"{label}/{number}",
                    maker.draw(one, f"{label} {number}", one.length + number, trial),
                    tags,
                )
            is_choice = isinstance(value, bool | str | Vector)
            for variation in (
                variations(maker.draw(domain, label, max(domain.length - 5, 7), trial)) if damaged else ()
            ):
                is_kept = (is_choice or rank == 0) and variation.name.startswith(_WITH_OPTIONS)
                is_kept |= (
                    isinstance(value, Vector)
                    and variation.name.endswith(f"-in-{name}")
                    and not variation.spare
                )
                if is_kept or is_choice:
                    yield Candidate(
                        f"{label}/{variation.name}",
                        variation.arguments,
                        (*tags, *variation.tags),
                        not is_kept,
                    )
    if len(varied := {name: values for name, values in clues.trials.items() if values}) > 1:
        random, tags = Random("together"), ("options",)
        for number in range(1, 4 * len(varied) + 1):
            trial = {
                name: random.choice(values)
                for name, values in varied.items()
                if number < 3 or random.random() < 0.6
            }
            arguments = maker.draw(domain, f"together {number}", domain.length + number % 3, trial)
            yield Candidate(f"options-together-{number}", arguments, tags)
            gaps = [item for item in variations(arguments) if item.name.startswith("gap-in")]
            if gaps and number >= 3:
                gaps = [gaps[number % len(gaps)]]
            for variation in gaps:
                yield Candidate(
                    f"options-together-{number}/{variation.name}", variation.arguments, tags, number > 6
                )


def long_calls(maker: Maker, domain: Domain) -> Iterator[Candidate]:
    for count in LONG_LENGTHS:
        if (arguments := maker.of_length(domain, count)) is not None:
            yield Candidate(f"length-{count}", arguments, ("long",))


def _with_short_history(maker: Maker, arguments: Arguments, count: int) -> Iterator[Candidate]:
    """A history has a length of its own, which may be what a constant limits."""
    for name, value in maker.fixed.items():
        if value == Vector("history") and count < row_count(arguments[name]):
            shorter = {**arguments, name: take_rows(arguments[name], range(count))}
            yield Candidate(f"{name}-of-length-{count}", shorter, ("limits",), spare=True)


def at_limits(maker: Maker, domain: Domain, clues: Clues) -> Iterator[Candidate]:
    arguments = maker.draw(domain, "limits", domain.length if domain.length > 12 else 8)
    columns = varied_columns(arguments, frozenset())
    ports = clues.port_constants[:MOST_PORT_CONSTANTS]
    for limit in (*ports, *clues.constants):
        for count in lengths_around(limit, LONGEST - 1):
            if (sized := maker.of_length(domain, count)) is not None:
                yield Candidate(
                    f"length-{count}", sized, ("long",) if count > 1000 else (), spare=count < limit
                )
            yield from _with_short_history(maker, arguments, count)
        yield from at_limit(arguments, columns, limit, spare=limit not in ports)
        if share := as_share(limit):
            rows = maker.draw(domain, "share", share.denominator * math.ceil(8 / share.denominator))
            yield from with_share(rows, varied_columns(rows, frozenset()), share)


def _at_limits_by_choice(maker: Maker, domain: Domain, clues: Clues) -> Iterator[Candidate]:
    """A limit may count only under another choice than the default, and then no near miss tells of it."""
    choices = [
        (name, one) for name, values in clues.trials.items() for one in values if isinstance(one, bool | str)
    ]
    for name, value in choices:
        label, rows = trial_name({name: value}), max(domain.length, len(clues.constants))
        arguments = maker.draw(domain, "limits", rows, {name: value})
        columns = varied_columns(arguments, frozenset())
        for column in number_pair(columns) if clues.constants else ():
            changed = with_entries(column.value, slice(len(clues.constants)), clues.constants)
            at_each = replaced(arguments, {column.path: changed})
            yield Candidate(f"{label}/constants-in-{column.name}", at_each, ("limits", "options"))
        for limit in clues.port_constants[:MOST_PORT_CONSTANTS]:
            for made in at_limit(arguments, columns, limit, spare=False):
                if made.name.startswith(("rows-at", "rows-over", "all-at", "all-over")):
                    yield Candidate(f"{label}/{made.name}", made.arguments, (*made.tags, "options"))


def invented(
    maker: Maker, main: Sequence[Domain], others: Sequence[Domain], clues: Clues, has_fixtures: bool
) -> Iterator[Candidate]:
    """Yield the calls that are worth a try. `main` are the domains that suit the function best."""
    yield from _with_options(maker, main, clues, damaged=bool(maker.signature.data))
    if not maker.signature.data:
        yield Candidate("as-set", maker.draw(main[0], ""))
        return
    yield from _draws(maker, main, others)
    for domain in (*main, *(domain for domain in others if domain.kind)):
        is_shipped = has_fixtures and domain.name == "amounts"  # Fixtures have the like, with fewer values.
        for variation in variations(maker.draw(domain, "varied", max(domain.length - 4, 5))):
            spare = variation.spare or domain not in main or is_shipped
            yield Candidate(f"{domain.name}-{variation.name}", variation.arguments, variation.tags, spare)
    usual = maker.draw(main[0], "single")
    yield from with_unequal_lengths(usual, varied_columns(usual, frozenset()))
    yield from with_runs_of_gaps(usual, varied_columns(usual, frozenset()))
    for domain in (domain for domain in main if domain.kind == "text"):
        labelled = maker.draw(domain, "labels")
        yield from at_texts(
            labelled, varied_columns(labelled, frozenset()), [*clues.labels, *clues.port_labels]
        )
    yield from long_calls(maker, main[0])
    for number, domain in enumerate(domain for domain in main if not domain.kind or domain is main[0]):
        for candidate in at_limits(maker, domain, clues):
            yield candidate._replace(name=f"{domain.name}-{candidate.name}") if number else candidate
    yield from _at_limits_by_choice(maker, main[0], clues)
    if EIGHTHS in (*main, *others) and "round" in clues.words:
        yield from _halves(maker)


def blend(first: Arguments, second: Arguments, share: float) -> Arguments:
    """Return the call that lies this share of the way between two of one shape. Only measurements move."""

    def between(one: RValue, other: RValue) -> RValue:
        if one.type == "list":
            return one.holding(map(between, one.values, other.values))
        if (
            one.scalar
            or one.type != "double"
            or one.is_time
            or not (np.nan_to_num(one.values, posinf=0, neginf=0) % 1).any()
        ):
            return one
        mixed = one.values + share * (other.values - one.values)
        return one.holding([float(f"{value:.9g}") if value == value else None for value in mixed.tolist()])

    with np.errstate(all="ignore"):
        return {name: between(value, second[name]) for name, value in first.items()}
