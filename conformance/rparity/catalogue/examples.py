"""The worked examples: claims about R, each with the figures that show it."""

import math
import tomllib
from pathlib import Path
from typing import Any, Literal

import msgspec

from rparity_fixtures import Outcome


class Figure(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What the reference `of` gives `on` a fixture. With `starts`, only its first values are stated."""

    of: str
    on: str
    gives: float | Literal["NA", "error"] | list[float]
    options: dict[str, Any] = {}
    starts: bool = False

    def stated(self) -> Outcome:
        if self.gives == "error":
            return Outcome(error="an error")
        if self.gives == "NA":
            return Outcome.of([math.nan])
        return Outcome.of(self.gives if isinstance(self.gives, list) else [self.gives])


class Example(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    claim: str
    figures: list[Figure]
    holds_for: str = ""


_GROUPS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
EXAMPLES = [
    msgspec.convert({"id": f"{group}/{name}", **fields}, Example)
    for group, examples in _GROUPS.items()
    for name, fields in examples.items()
]
