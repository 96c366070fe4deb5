"""Tell from a text file's first lines how its cells are parted, and where its header is."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from rparity.inputs.tables.header import ROWS_SEARCHED, Request, Row, filled, find_header, is_value, no_header
from rparity_fixtures import CouldNotCheck


def _as_csv(field: re.Match[str]) -> str:
    if field["escaped"] is None:
        return f'"{field["doubled"]}"'
    return '"' + field["escaped"].replace('\\"', '""') + '"'


class Dialect(NamedTuple):
    separator: str
    gap: str = ""  # In aligned columns, the white space that parts two cells.

    @property
    def is_spaced(self) -> bool:
        return self.separator == " " or bool(self.gap)

    def plain(self, text: str) -> str:
        """Rewrite lines as standard CSV: no alignment, no spaces around quotes, and "" for R's escape."""
        edge, padding = (r" \t", "") if self.is_spaced else (self.separator, " *")
        if '"' in text and (
            '\\"' in text or (padding and ' "' in text and re.search(f'(?:^|[\n{edge}]) +"', text))
        ):
            quoted = r'"(?:(?P<escaped>(?:\\"|[^"])*)|(?P<doubled>(?:""|[^"])*))"'
            text = re.sub(rf"(?<![^\n{edge}]){padding}{quoted}{padding}(?![^\n{edge}])", _as_csv, text)
        if self.gap:
            text = "\n".join(line.strip(" \t") for line in text.split("\n"))
            text = re.sub(rf'(?<!\S)((?:"[^"]*")+)(?!\S)|{self.gap}', lambda found: found[1] or "\t", text)
        return text


_DIALECTS = (*map(Dialect, "\t;|, "), Dialect("\t", r"[ \t]+"), Dialect("\t", r"[ \t]{2,}|\t"))


class Layout(NamedTuple):
    dialect: Dialect
    lines_above: int  # Those of the header and of all before it.
    header: list[str]  # A name for each field of a row; row names have an empty one.
    rows: list[Row]  # The first that hold anything.
    is_from_r: bool  # Its names are in quotes, as R writes them.
    has_row_names: bool

    @property
    def rank(self) -> tuple[int, ...]:
        """How well it explains the file, weightiest first."""
        width, is_spaced = len(self.header), self.dialect.is_spaced
        fitting = sum(len(row) == width for row in self.rows)
        is_table = width > 1 and 2 * fitting > len(self.rows)
        is_damaged_table = width > 1 and not is_table and not is_spaced
        is_plain = self.is_from_r or not self.has_row_names
        return is_table, is_damaged_table, fitting, not is_spaced, is_plain, width


def _records(lines: Sequence[str], dialect: Dialect) -> list[tuple[int, Row]]:
    """Return each record with the number of the line on which it ends."""
    text = dialect.plain("".join(lines))
    reader = csv.reader(re.findall(".*\n|.+", text), delimiter=dialect.separator)
    try:
        return [(reader.line_num, row) for row in reader]
    except csv.Error:
        return []


def _are_numbered(rows: Sequence[Row]) -> bool:
    return any(all(row[0] == str(number) for number, row in enumerate(rows, start)) for start in (0, 1))


def _start_with_row_names(rows: Sequence[Row], dialect: Dialect, is_from_r: bool) -> bool:
    """Tell whether rows one field longer than their header start with the row names of R's write.table."""
    if len({row[0] for row in rows}) < len(rows):
        return False
    if is_from_r:
        return True
    if not dialect.is_spaced:
        return dialect.separator != ","  # Else the extra field may come of a decimal comma.
    # Or of alignment, or of a last cell with a space in it.
    if _are_numbered(rows):
        return any(is_value(cell) for row in rows for cell in row[-2:])
    return all(row[1] for row in rows) and any(is_value(row[-1]) for row in rows)


def _is_plausible(dialect: Dialect, line: str, header: Row, rows: Sequence[Row], request: Request) -> bool:
    """Tell whether the header's line shows no sign of another dialect."""
    unquoted = re.sub(r'"[^"]*"', "x", line.rstrip("\n"))
    if dialect == Dialect(" "):
        is_indented = unquoted.startswith(" ") and not _are_numbered(rows)
        return not is_indented and not re.search(r" $|  |[,;|\t]", unquoted)
    if dialect.is_spaced:
        return not re.search("[,;|]", unquoted)
    return len(header) > 1 or bool(request.required) or not re.search("[,;|\t]", unquoted)


def _layout(
    lines: Sequence[str], dialect: Dialect, records: Sequence[tuple[int, Row]], request: Request
) -> Layout | None:
    if (index := find_header([row for _, row in records], request)) is None:
        return None
    lines_above, header = records[index][0], list(records[index][1])
    rows = [row for _, row in records[index + 1 :] if filled(row)]
    parted = [row for row in rows if len(row) > 1]
    if not _is_plausible(dialect, lines[lines_above - 1], header, parted, request):
        return None
    is_from_r, has_row_names = lines[lines_above - 1].startswith('"'), False
    if parted and all(len(row) == len(header) + 1 for row in parted):
        if dialect.is_spaced and not lines[lines_above].startswith('"'):
            is_from_r = False  # R would have quoted the row names too.
        if any(row[-1].strip() for row in parted):
            has_row_names = _start_with_row_names(parted, dialect, is_from_r)
            header = ["", *header] if has_row_names else header
        else:
            firsts = {row[0] for row in parted}
            has_row_names = len(firsts) == len(parted) and (is_from_r or all(map(str.isdigit, firsts)))
            header.append("")  # Each row ends in a separator, unless it has a row name.
    elif parted and not header[-1].strip() and len(parted[0]) == len(header) - 1:
        header.pop()
    if rows and not request.required and all(len(row) == 1 for row in rows) and len(header) > 1:
        return None  # It is a title.
    return Layout(dialect, lines_above, header, rows, is_from_r, has_row_names)


def find_layout(lines: Sequence[str], request: Request) -> Layout:
    parsed = {dialect: _records(lines, dialect) for dialect in _DIALECTS}
    found = (_layout(lines, dialect, records, request) for dialect, records in parsed.items())
    layouts = [layout for layout in found if layout]
    if not layouts:
        rows = [
            row
            for dialect, records in parsed.items()
            for _, row in records[:ROWS_SEARCHED]
            if not dialect.is_spaced
        ]
        raise no_header(rows, request)
    best = max(layouts, key=lambda layout: layout.rank)
    if best.has_row_names and best.header[0]:
        raise CouldNotCheck(
            "each row has one field more than the header, which may be a row name at its start or a "
            "separator at its end. Write it with row.names = FALSE, or remove those separators."
        )
    return best
