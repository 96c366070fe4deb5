"""Read a port's result as a matrix, or as an array with more axes."""

from collections.abc import Sequence

import numpy as np

from rparity.core.containers.vectors import as_vector, bare, keyed_like
from rparity.core.labels import matched, order_of, port_labels
from rparity_fixtures import RValue
from rparity_fixtures.classes import axis_labels, named_list, take_rows, text


def _shaped(value: RValue, shape: Sequence[int], axes: Sequence[Sequence[str]]) -> RValue:
    dimnames = RValue.of(map(text, axes), "list") if any(axes) else None
    return value.having({"dim": RValue.of(shape, "integer"), "dimnames": dimnames})


def _axes(array: RValue) -> list[tuple[str, ...]]:
    if not array.dim:
        return [array.names]
    return [axis_labels(array, axis) for axis in range(len(array.dim))]


def stacked(layers: Sequence[RValue], layer_labels: Sequence[str] = (), axis: int = 0) -> RValue | None:
    """Return vectors or arrays, all of one kind, shape and labelling, as the layers along a new axis."""
    if not all(layer.type == "character" or (layer.is_quantity and not layer.classes) for layer in layers):
        return None
    if len({(layer.is_numeric, len(layer), layer.dim, *_axes(layer)) for layer in layers}) != 1:
        return None
    first = layers[0]
    shape, dtype = first.dim or (len(first),), float if first.is_numeric else object
    array = np.stack([np.array(layer.values, dtype).reshape(shape, order="F") for layer in layers], axis)
    axes = _axes(first)
    axes.insert(axis, tuple(layer_labels))
    entries = RValue.of(array.ravel(order="F"), "double" if first.is_numeric else "character")
    return _shaped(entries, array.shape, axes)


def _as_layer(got: RValue, like: RValue, axis: int) -> RValue:
    """Arrange `got` like one layer of `like` along an axis."""
    shape, axes = list(like.dim), _axes(like)
    del shape[axis], axes[axis]
    model = RValue.of(np.zeros(int(np.prod(shape))))
    if len(shape) > 1:
        return as_array(got, _shaped(model, shape, axes))
    return as_vector(got, model.having({"names": text(axes[0]) if axes[0] else None}))


def _of_frame(table: RValue, like: RValue) -> RValue | None:
    names, columns, rows = table.names, table.values, axis_labels(like, 0)
    if len(columns) == like.dim[1] + 1:  # The first column may hold the labels of the rows.
        table = table.having({"keys": named_list({names[0]: columns[0]})})
        if order_of(rows, port_labels(table, rows)) is None:
            return None
        names, columns = names[1:], columns[1:]
    layers = [_as_layer(keyed_like(column, table), like, 1) for column in columns]
    matrix = stacked(layers, () if "unnamed" in table.attributes else names, axis=1)
    return None if matrix is None else keyed_like(matrix, table)


def _of_list(got: RValue, like: RValue) -> RValue | None:
    """Its members are rows, unless their names are those of the columns."""
    rows, columns = axis_labels(like, 0), axis_labels(like, 1)
    are_columns = None in matched(got.names, rows) and None not in matched(got.names, columns)
    axis = 1 if are_columns else 0
    return stacked([_as_layer(member, like, axis) for member in got.values], got.names, axis)


def _in_order_of(got: RValue, like: RValue) -> RValue:
    """Reorder each axis whose labels are R's in another order."""
    places, axes = np.arange(len(got)).reshape(got.dim, order="F"), _axes(got)
    for axis, wanted in enumerate(_axes(like)):
        if wanted and (order := order_of(wanted, axes[axis])) is not None:
            places, axes[axis] = places.take(order, axis), wanted
    return keyed_like(_shaped(take_rows(bare(got), places.ravel(order="F")), got.dim, axes), got)


def as_array(got: RValue, like: RValue) -> RValue:
    if got.type == "list":
        read = _of_frame if got.is_frame else _of_list
        if (array := read(got, like)) is None:
            return got
        got = array
    return _in_order_of(got, like) if got.dim == like.dim and "dimnames" in got.attributes else got
