"""Every built-in reference, by name."""

from collections.abc import Sequence

from rparity.catalogue import libraries
from rparity.catalogue.reference import Reference
from rparity_fixtures.errors import CouldNotCheck, suggestion

REFERENCES = {reference.name: reference for reference in (*libraries.REQUIRED, *libraries.OPTIONAL)}
# Libraries that a live run may lack, unless it names them.
OPTIONAL = frozenset(reference.label for reference in libraries.OPTIONAL)


def select(names: Sequence[str]) -> list[Reference]:
    """Return the references with these names or of these packages; all of them if there are no names."""
    known = {key for reference in REFERENCES.values() for key in (reference.name, reference.label)}
    for name in names:
        if name not in known:
            raise CouldNotCheck(
                f"There is no package or reference {name!r}.{suggestion(name, known)} `rparity explain` "
                "lists them."
            )
    return [item for item in REFERENCES.values() if not names or item.name in names or item.label in names]
