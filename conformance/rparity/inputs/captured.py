"""Captured calls on disk: a fixture file, and beside it what the scripts got and what could not be kept."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from rparity_fixtures import CouldNotCheck, Fixture, Outcome, input_hash, read_fixtures, write_fixtures
from rparity_fixtures.files import read_cases, write_cases
from rparity_reference.recording import Entry, Header, Recording

_DROPPED_FORMAT = "rparity-dropped-calls"
_Item = TypeVar("_Item")


class Captured(NamedTuple):
    fixtures: list[Fixture]
    results: list[tuple[str, Outcome]]  # The hash of an input, and what the script itself got for it.
    dropped: list[str]  # A sentence for each kind of call that could not be kept.


class _StoredDrops(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    scripts: dict[str, list[str]]


def results_path(path: Path) -> Path:
    return path.parent / "results" / path.name


def dropped_path(path: Path) -> Path:
    return path.parent / "dropped" / path.name


def has_captures(path: Path) -> bool:
    """Whether there are fixtures at `path`, or calls that should have been."""
    return path.exists() or dropped_path(path).exists()


def _read_results(path: Path) -> dict[str, Entry]:
    return Recording.read(results_path(path)).entries if results_path(path).exists() else {}


def _read_drops(path: Path) -> dict[str, list[str]]:
    file = dropped_path(path)
    if not file.exists():
        return {}
    try:
        return msgspec.convert(read_cases(file, _DROPPED_FORMAT), _StoredDrops).scripts
    except msgspec.ValidationError as error:
        raise CouldNotCheck(f"{file} is not a valid list of dropped calls: {error}.") from None


def read_captured(path: Path) -> Captured:
    """Read any fixture file, with what `capture` left beside it."""
    dropped = [sentence for sentences in _read_drops(path).values() for sentence in sentences]
    fixtures = [] if dropped and not path.exists() else read_fixtures(path)
    # A result is tied to its fixture by id, since version 1 hashed the two differently if they held an NA.
    inputs = {fixture.id: fixture.inputs for fixture in fixtures}
    results = []
    for id_, (hash_, outcome) in _read_results(path).items():
        if (arguments := inputs.get(fixture_id(_script_of(id_), hash_))) is not None:
            results.append((input_hash(arguments), outcome))
    return Captured(fixtures, results, dropped)


def fixture_id(script: str, hash_: str) -> str:
    return f"{script}/{hash_[:10]}"


def _script_of(id_: str) -> str:
    return id_.rpartition("/")[0]


def _of_others(by_id: Mapping[str, _Item], script: str) -> dict[str, _Item]:
    return {id_: item for id_, item in by_id.items() if _script_of(id_) != script}


def write_captured(path: Path, header: Header, script: str, captured: Captured, replace: bool) -> None:
    """Keep one script's calls beside other scripts'. Its own earlier ones go if `replace`, and else stay."""
    fixtures = {fixture.id: fixture for fixture in read_fixtures(path)} if path.exists() else {}
    results, drops = _read_results(path), _read_drops(path)
    if replace:
        fixtures, results = _of_others(fixtures, script), _of_others(results, script)
        drops.pop(script, None)
    fixtures |= {fixture.id: fixture for fixture in captured.fixtures}
    if captured.dropped:
        drops[script] = list(dict.fromkeys([*drops.get(script, []), *captured.dropped]))
    results |= _result_entries(script, captured.results)

    # New drops go on disk first and old ones go last, so that a failure between cannot hide any.
    if captured.dropped:
        _write_drops(path, drops)
    if fixtures:
        write_fixtures(path, fixtures.values())
    else:
        path.unlink(missing_ok=True)
    if results:
        Recording(header, results).write(results_path(path))
    else:
        results_path(path).unlink(missing_ok=True)
    if not captured.dropped:
        _write_drops(path, drops)


def _result_entries(script: str, results: Sequence[tuple[str, Outcome]]) -> dict[str, Entry]:
    """One input can have several results, if the function reads more than its arguments."""
    return {
        f"{fixture_id(script, input_)}-{outcome.value.digest[:4].hex()}": Entry(input_, outcome)
        for input_, outcome in results
    }


def _write_drops(path: Path, drops: Mapping[str, list[str]]) -> None:
    if drops:
        write_cases(dropped_path(path), _DROPPED_FORMAT, {"scripts": drops})
    else:
        dropped_path(path).unlink(missing_ok=True)
