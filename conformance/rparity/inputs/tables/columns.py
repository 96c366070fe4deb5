"""What the reader of every format gives."""

from typing import Any, NamedTuple

from rparity.inputs.tables.header import Selection
from rparity_fixtures import RValue


class Columns(NamedTuple):
    selection: Selection
    values: dict[int, RValue]  # By their places in the file.
    labels: list[Any]  # The rows' groups, in batches. Any past `rows` belong to no observation.
    rows: int
    row_names: RValue | None = None  # Those of an R data frame, unless they are just 1 to n.
