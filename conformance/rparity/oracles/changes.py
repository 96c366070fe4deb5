"""A change to an R function, and the table of traps that most changes come from."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rparity.core.study import NearMiss
from rparity_reference.code import Edit, Node


class Trap(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One entry of traps.toml, which says what each field means."""

    does: str
    fix: str
    calls: tuple[str, ...] = ()
    arity: int = 0
    needs: str = ""
    template: str = ""
    function: str = ""
    argument: str = ""
    keep: bool = False
    swaps: dict[str, tuple[str, ...]] = {}
    values: tuple[Any, ...] = (None,)
    everywhere: bool = False
    overrides: bool = False
    unlikely: bool = False
    sought: bool = True


@cache
def traps() -> dict[str, Trap]:
    written = tomllib.loads(Path(__file__).with_name("traps.toml").read_text(encoding="utf-8"))
    return msgspec.convert(written, dict[str, Trap])


class Change(NamedTuple):
    """A near miss before it has an id. `node` is where it is, and `edits` may go to other nodes too."""

    kind: str
    node: Node
    edits: tuple[Edit, ...]
    does: str
    fix: str
    overrides: bool = False
    unlikely: bool = False
    sought: bool = True
    code: str = ""  # What to show, if not the node.
    is_slip: bool = False
    constants: tuple[float, float] | None = None  # A number of R's, and the one that it puts in its place.


class Slip(NearMiss, frozen=True):
    """One of the many near misses that are tried alone, and never in a pair."""
