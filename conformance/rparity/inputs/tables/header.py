"""Find a table's header, which may not be its first row, and the columns that were asked for."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from rparity.core.notation import one_line
from rparity_fixtures.errors import CouldNotCheck, suggestion

ROWS_SEARCHED = 100
Row: TypeAlias = Sequence[str]
_VALUE = re.compile(r"(?i)[-+\u2212]?[.,]?\d[-+\d.,:/'\sTZe]*|[-+]?inf|nan|true|false|#?n/a|(?-i:NA)")
_NA = ("NA", "N/A", "#N/A")


class Request(NamedTuple):
    """What `read_table` was asked for."""

    wanted: Sequence[str]
    numeric: Sequence[str]
    optional: Sequence[str]
    whole: bool
    by: str | None
    sheet: str | None
    decimal: str | None

    @property
    def required(self) -> list[str]:
        return list(dict.fromkeys([*self.wanted, *self.numeric, *filter(None, [self.by])]))


class Selection(NamedTuple):
    """The places in a file of the columns to read."""

    places: dict[str, int]  # By the name that each is returned under.
    own_names: list[str]  # Those of them that make up the whole table.
    numeric: set[int]
    by: int | None

    @property
    def titles(self) -> dict[int, str]:
        """What messages call each column."""
        return {place: name for name, place in self.places.items()}

    @property
    def needed(self) -> list[int]:
        return sorted(place for place in {*self.places.values(), self.by} if place is not None)


def _loose(name: str) -> str:
    return re.sub(r"[\s_.]+", " ", name).strip().casefold()


def _places(row: Row, name: str) -> list[int]:
    exact = [place for place, cell in enumerate(row) if cell.strip() == name]
    return exact or [place for place, cell in enumerate(row) if _loose(cell) == _loose(name)]


def _place(header: Row, name: str) -> int:
    first, *others = _places(header, name)
    if others:
        raise CouldNotCheck(f"more than one column is named {name!r}. Rename the others.")
    return first


def _has(row: Row, parameter: str) -> bool:
    """A single letter must match in case too: X holds R's row numbers, and is not x."""
    return parameter in map(str.strip, row) if len(parameter) == 1 else bool(_places(row, parameter))


def has_columns(row: Row, request: Request) -> bool:
    return all(_places(row, name) for name in request.required)


def select(header: Row, request: Request) -> Selection:
    if not has_columns(header, request):
        raise no_header([header], request)
    required = {name: _place(header, name) for name in request.required}
    if len(set(required.values())) < len(required):
        raise CouldNotCheck(f"two of the names {', '.join(required)} lead to one column.")
    own_names = [name.strip() for name in header if name.strip()] if request.whole else []
    found = [name for name in request.optional if _has(header, name)]
    returned = [*own_names, *request.wanted, *found]
    places = {name: _place(header, name) for name in returned}
    numeric = {required[name] for name in request.numeric} & set(places.values())
    return Selection(places, own_names, numeric, required.get(request.by or ""))


def is_value(cell: str) -> bool:
    """Tell whether a cell looks like a number, a date or a truth value, and so unlike a name."""
    return bool(_VALUE.fullmatch(cell.strip()))


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _by_shape(rows: Sequence[Row]) -> list[int]:
    """Return the widest rows of names above the table's first full row of values."""
    with_values = [row for row in rows if any(is_value(cell) and cell.strip() not in _NA for cell in row)]
    counts = Counter(filter(None, map(filled, with_values or rows)))
    width = max(counts, key=lambda count: (counts[count], count), default=1)
    least = max(width - 1, 1)  # Row names have no name of their own.
    found: list[int] = []
    for index, row in enumerate(rows):
        if any(map(is_value, row)):
            if found and filled(row) >= width:
                break
            if filled(row) >= width and index and filled(rows[index - 1]) >= width:
                return []  # The data have begun.
        elif filled(row) >= least:
            widest = filled(rows[found[0]]) if found else 0
            is_below_title = len(found) == 1 and not filled(rows[index - 1]) and filled(row) == widest
            if filled(row) > widest or (is_below_title and with_values):
                found = [index]
            elif filled(row) == widest:
                found.append(index)
    # Two or three may be a header with units or a title. More are a header with rows of text.
    return found if with_values and len(found) <= 3 else found[:1]


def with_every_name(header: Row, rows: Sequence[Row], request: Request) -> list[str]:
    """In a whole table, name the unnamed columns X, X.1 and so on, as R does, but for row numbers."""
    names = list(header)
    spare = (name for name in ("X", *(f"X.{n + 1}" for n in range(len(header)))) if name not in header)
    for place, name in enumerate(header):
        if request.whole and not name.strip():
            cells = [cell for row in rows if len(row) == len(header) and (cell := row[place].strip())]
            are_row_numbers = place == 0 and all(map(str.isdigit, cells)) and len(set(cells)) == len(cells)
            if cells and not are_row_numbers:
                names[place] = next(spare)
    return names


def find_header(rows: Sequence[Row], request: Request) -> int | None:
    """Return the place of the header among a file's first rows, if one row is clearly it."""
    rows = rows[:ROWS_SEARCHED]
    if request.required:
        return next((index for index, row in enumerate(rows) if has_columns(row, request)), None)
    found = _by_shape(rows)
    if len(found) > 1:
        found = [index for index in found if any(_has(rows[index], name) for name in request.optional)]
    return found[0] if len(found) == 1 else None


def no_header(rows: Sequence[Row], request: Request) -> CouldNotCheck:
    """Return the error for rows of which none is the header; the likeliest one is shown."""
    if not any(map(filled, rows)):
        return CouldNotCheck("it is empty.")
    if not (required := request.required):
        return CouldNotCheck(
            "no one row is clearly the header. Put a single row of column names right above the data, "
            "or name one of the columns with --column or --by."
        )
    best = max(rows, key=lambda row: (sum(bool(_places(row, name)) for name in required), len(row)))
    absent = next(name for name in required if not _places(best, name))
    return CouldNotCheck(
        f"there is no column {absent!r}.{suggestion(absent, best)} The header seems to be: "
        f"{one_line(', '.join(best), 300)}"
    )
