"""Read Arrow and Polars columns. NumPy's own conversion turns a null into NaN, or into another value."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def from_arrow(source: object, name: str) -> NDArray[Any]:
    """Return numbers as an array that is masked at the nulls, and anything else as Python objects."""
    column = pa.chunked_array(source)
    if pa.types.is_struct(column.type):  # A table.
        if column.type.num_fields != 1:
            shape = (len(column), column.type.num_fields)
            raise ValueError(f"{name} must be a vector or an (n, 1) column; its shape is {shape}")
        [column] = column.flatten()
    if pa.types.is_dictionary(column.type) and _is_numeric(column.type.value_type):
        column = column.cast(column.type.value_type)
    if not _is_numeric(column.type):
        return np.fromiter(column.to_pylist(), object, len(column))
    if not column.null_count:
        return np.asarray(column)
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    validity, data = array.buffers()
    values = pa.Array.from_buffers(array.type, len(array), [None, data], offset=array.offset)
    nulls = np.unpackbits(~np.frombuffer(validity, np.uint8), bitorder="little").view(bool)
    return np.ma.MaskedArray(np.asarray(values), nulls[array.offset : array.offset + len(array)])


def _is_numeric(kind: Any) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind))
