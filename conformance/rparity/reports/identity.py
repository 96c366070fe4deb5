"""Exactly what was checked: which files, which commit and which versions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Fingerprint(NamedTuple):
    """`sha256` is None for a file that has changed or gone since the check began."""

    name: str
    sha256: str | None


class Checkout(NamedTuple):
    """`changes` counts the files that differ from the commit, or that git neither tracks nor ignores."""

    commit: str
    changes: int


class Identity(NamedTuple):
    date: str
    port: Sequence[Fingerprint]
    reference: Sequence[Fingerprint]
    recordings: Sequence[Fingerprint]
    data: Sequence[Fingerprint]
    versions: Mapping[str, str]  # Of Python, rparity and the libraries that the port imports.
    checkout: Checkout | None
