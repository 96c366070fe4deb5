"""Many calls' arguments as a few flat arrays, which cross into R in one step. bridge.R unpacks them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rparity_fixtures import Arguments, Vector

_KINDS = {"double": 1, "integer": 2, "logical": 3, "character": 4, "list": 5}


class Tape(NamedTuple):
    """Each vector has a kind and a size, and a list's members follow it. `signatures` name the arguments."""

    kinds: list[int]
    sizes: list[int]
    numbers: Any
    texts: list[str | None]
    signatures: list[tuple[str, ...]]
    signature_of_call: list[int]


def pack(calls: Sequence[Arguments]) -> Tape:
    kinds: list[int] = []
    sizes: list[int] = []
    numbers: list[Any] = [np.empty(0)]
    texts: list[str | None] = []
    signatures: dict[tuple[str, ...], int] = {}

    def add(vector: Vector) -> None:
        kinds.append(kind := _KINDS[vector.type])
        sizes.append(len(vector.values))
        if kind <= 3:
            numbers.append(vector.values)
        elif kind == 4:
            texts.extend(vector.values)
        else:
            for member in vector.values:
                add(member)

    signature_of_call = []
    for arguments in calls:
        signature_of_call.append(signatures.setdefault(tuple(arguments), len(signatures) + 1))
        for vector in arguments.values():
            add(vector)
    return Tape(kinds, sizes, np.concatenate(numbers), texts, list(signatures), signature_of_call)
