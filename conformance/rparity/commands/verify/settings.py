"""What to verify: from the command line, from Python, or from `[tool.rparity]`."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from rparity.core.to_python import Container
from rparity.diagnosis.bounds import read_bound
from rparity_fixtures.errors import CouldNotCheck, suggestion

T = TypeVar("T", bound=msgspec.Struct)


class Pair(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab", omit_defaults=True):
    """A port and its reference. Paths are relative to the folder that the run starts from."""

    port: str
    against: str
    data: str | None = None
    actual: str | None = None
    predicted: str | None = None
    by: str | None = None
    columns: dict[str, str] = {}
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    cases: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    call: str | None = None
    r_call: str | None = None
    options: dict[str, Any] = {}
    r_options: dict[str, Any] = {}
    port_options: dict[str, Any] = {}
    container: Container | None = None
    timeout: Annotated[float, msgspec.Meta(gt=0, le=1e6)] | None = None
    accept: dict[str, str] = {}

    def __post_init__(self) -> None:
        for cause, reason in self.accept.items():
            if not reason.strip():
                raise ValueError(f"accepting {cause!r} needs a reason")
            read_bound(cause)  # Refuses an absurd one.
        for name, value in (self.options | self.r_options).items():
            if not all(
                isinstance(item, int | float | str)
                for item in (value if isinstance(value, list | tuple) else [value])
            ):
                raise ValueError(f"the option {name!r} must be a boolean, a number, text or a list of them")
        if not self.data and (self.actual or self.predicted or self.by or self.columns):
            raise ValueError("columns are named, but no data file")

    def __str__(self) -> str:
        return f"{self.port} against {self.against}"


class _Section(msgspec.Struct, forbid_unknown_fields=True):
    pairs: list[dict[str, Any]] = []


def _convert(values: object, type_: type[T], where: str) -> T:
    try:
        return msgspec.convert(values, type_)
    except msgspec.ValidationError as error:
        if unknown := re.search("unknown field `(.*?)`", str(error)):
            known = [field.encode_name for field in msgspec.structs.fields(type_)]
            raise CouldNotCheck(
                f"{where}: there is no setting {unknown[1]!r}.{suggestion(unknown[1], known)}"
            ) from None
        raise CouldNotCheck(f"{where}: {str(error).replace('$.', '')}.") from None


def _undotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Undo TOML's reading of `na.rm = true` as a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _undotted(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def read_pair(settings: Mapping[str, Any], where: str = "In the settings") -> Pair:
    values = {}
    for key, value in settings.items():
        if value is None:
            continue
        key = key.replace("_", "-")
        if key in ("cases", "only", "skip"):
            value = [str(item) for item in value] if isinstance(value, list | tuple | set) else [str(value)]
        elif key in ("options", "r-options", "accept", "columns") and isinstance(value, dict):
            value = _undotted(value)
        values[key] = str(value) if isinstance(value, Path) else value
    return _convert(values, Pair, where)


def configured_pairs(root: Path) -> list[Pair]:
    path = root / "pyproject.toml"
    if not path.is_file():
        return []
    try:
        tools = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool")
    except (OSError, ValueError, RecursionError) as error:
        raise CouldNotCheck(f"Cannot read {path}: {error}.") from None
    section = _convert(
        tools.get("rparity", {}) if isinstance(tools, dict) else {}, _Section, f"{path}, [tool.rparity]"
    )
    return [read_pair(entry, f"{path}, pair {number}") for number, entry in enumerate(section.pairs, start=1)]


def required_pairs(root: Path) -> list[Pair]:
    if not (pairs := configured_pairs(root)):
        raise CouldNotCheck(
            f"There is nothing to verify: {root / 'pyproject.toml'} has no [[tool.rparity.pairs]]. "
            "Add one, or run rparity verify PORT --against REFERENCE."
        )
    return pairs


def with_acceptances(pair: Pair, root: Path) -> Pair:
    """Add the acceptances of the configured pair that makes the very same claim, if there is one."""

    def claim(of: Pair) -> Pair:
        return msgspec.structs.replace(of, accept={}, timeout=None)

    same = next((other for other in configured_pairs(root) if claim(other) == claim(pair)), pair)
    return msgspec.structs.replace(pair, accept=same.accept | pair.accept)


def as_toml(pair: Pair, more_causes: list[str]) -> str:
    """Write the pair's entry for pyproject.toml, with an empty reason for each further cause."""

    def key(name: str) -> str:
        return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else value(name)

    def value(item: Any) -> str:
        if isinstance(item, dict):
            return "{ " + ", ".join(f"{key(name)} = {value(inner)}" for name, inner in item.items()) + " }"
        return msgspec.json.encode(item, enc_hook=repr).decode()

    fields = {field.encode_name: getattr(pair, field.name) for field in msgspec.structs.fields(Pair)}
    lines = [f"{name} = {value(item)}" for name, item in fields.items() if item and name != "accept"]
    accepted = pair.accept | dict.fromkeys(more_causes, "")
    lines += [f"accept.{key(cause)} = {value(reason)}" for cause, reason in accepted.items()]
    return "\n".join(["[[tool.rparity.pairs]]", *lines])
