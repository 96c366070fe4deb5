"""Find the wanted columns in a file whose header may not be its first row."""

import re
from collections.abc import Sequence

from rparity.core.notation import one_line
from rparity_fixtures.errors import CouldNotCheck, suggestion

ROWS_SEARCHED = 100
MOST_ROWS = 50_000_000


def _loose(name: str) -> str:
    return re.sub(r"[\s_.]+", " ", name).strip().casefold()


def _places(row: Sequence[str], name: str) -> list[int]:
    exact = [place for place, cell in enumerate(row) if cell.strip() == name]
    return exact or [place for place, cell in enumerate(row) if _loose(cell) == _loose(name)]


def is_header(row: Sequence[str], wanted: Sequence[str]) -> bool:
    return all(_places(row, name) for name in wanted)


def locate(header: Sequence[str], wanted: Sequence[str]) -> list[int]:
    for name in wanted:
        if len(_places(header, name)) > 1:
            raise CouldNotCheck(f"more than one column is named {name!r}. Rename the others.")
    places = [_places(header, name)[0] for name in wanted]
    if len(set(places)) < len(set(wanted)):
        raise CouldNotCheck(f"two of the names {', '.join(wanted)} lead to one column.")
    return places


def no_header(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> CouldNotCheck:
    """Return the error for rows of which none is the header; the likeliest one is shown."""
    if not any(cell.strip() for row in rows for cell in row):
        return CouldNotCheck("it is empty.")
    best = max(rows, key=lambda row: (sum(bool(_places(row, name)) for name in wanted), len(row)))
    absent = next(name for name in wanted if not _places(best, name))
    return CouldNotCheck(
        f"there is no column {absent!r}.{suggestion(absent, best)} The header seems to be: "
        f"{one_line(', '.join(best), 300)}"
    )
