"""Many calls' arguments as a few flat arrays, which cross into R in one step. bridge.R unpacks them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rparity_fixtures import Arguments, Vector

_KINDS = {"double": 1, "integer": 2, "logical": 3, "character": 4, "list": 5}


class Tape(NamedTuple):
    """Each vector has a kind, a size and an owner: the 1-based place of the list that it is in, or 0.

    A call takes the next few vectors that have no owner, under the names in one of `signatures`.
    """

    kinds: list[int]
    sizes: list[int]
    owners: list[int]
    signature_of_call: list[int]
    signatures: list[tuple[str, ...]]
    numbers: Any
    texts: list[str | None]


def pack(calls: Sequence[Arguments]) -> Tape:
    tape = Tape([], [], [], [], [], [np.empty(0)], [])
    signatures: dict[tuple[str, ...], int] = {}

    def add(vector: Vector, owner: int) -> None:
        tape.kinds.append(_KINDS[vector.type])
        tape.sizes.append(len(vector.values))
        tape.owners.append(owner)
        if vector.type == "character":
            tape.texts.extend(vector.values)
        elif vector.type == "list":
            place = len(tape.kinds)
            for member in vector.values:
                add(member, place)
        else:
            tape.numbers.append(vector.values)

    for arguments in calls:
        tape.signature_of_call.append(signatures.setdefault(tuple(arguments), len(signatures) + 1))
        for vector in arguments.values():
            add(vector, 0)
    return tape._replace(signatures=list(signatures), numbers=np.concatenate(tape.numbers))
