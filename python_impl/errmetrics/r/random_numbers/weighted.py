"""Sampling with unequal probabilities. Indices start at 0, and sums are taken in R's order."""

import numpy as np

from errmetrics.inputs import Floats, as_column, floats
from errmetrics.r.random_numbers.stream import (
    BATCH,
    Integers,
    Stream,
    as_tries,
    as_uniforms,
    bits_for,
    words_for,
)

_WALKER_ABOVE = 200  # R uses Walker's method if more items than this have a tenth of an even share.


def read_chances(prob: object, n: int, fewest_positive: int) -> Floats:
    """Return the weights as shares of their sum, or raise ValueError where R stops."""
    weights = floats(as_column(prob, "prob"))
    if len(weights) != n:
        raise ValueError(f"prob has {len(weights)} weights for {n} items")
    if not (usable := np.isfinite(weights) & (weights >= 0)).all():
        place = usable.argmin()
        raise ValueError(f"prob must be finite and not negative; position {place} is {weights[place]}")
    if (positive := np.count_nonzero(weights)) < fewest_positive:
        raise ValueError(f"prob has {positive} positive weights, and this sample needs {fewest_positive}")
    with np.errstate(all="ignore"):
        return np.asarray(weights / weights.cumsum()[-1])


def with_replacement(stream: Stream, chances: Floats, size: int, rounding: bool) -> Integers:
    if np.count_nonzero(len(chances) * chances > 0.1) > _WALKER_ABOVE:
        return _by_walker(stream, chances, size, rounding)
    items = _likeliest_first(chances)
    return items.take(chances[items[:-1]].cumsum().searchsorted(stream.uniforms(size)))


def without_replacement(stream: Stream, chances: Floats, size: int) -> Integers:
    order = _likeliest_first(chances)
    items, left, mass = order.tolist(), chances[order], 1.0
    drawn = []
    for uniform in stream.uniforms(size).tolist():
        place = left[:-1].cumsum().searchsorted(mass * uniform)
        drawn.append(items.pop(place))
        mass -= left[place]
        left[place:-1] = left[place + 1 :]
        left = left[:-1]
    return np.array(drawn, dtype=np.int64)


def _likeliest_first(chances: Floats) -> Integers:
    """Order the items by falling chance. Ties come as a heapsort leaves them, since R uses one."""
    if len(np.unique(chances)) == len(chances):
        return chances.argsort()[::-1]
    keys, heap = chances.tolist(), list(range(len(chances)))
    for root in reversed(range(len(heap) // 2)):
        _sink(heap, keys, root, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        _sink(heap, keys, 0, end)
    return np.array(heap, dtype=np.int64)


def _sink(heap: list[int], keys: list[float], place: int, end: int) -> None:
    """Move an item down a heap of the smallest keys. Of two equal children, the left one rises."""
    while (child := 2 * place + 1) < end:
        if child + 1 < end and keys[heap[child + 1]] < keys[heap[child]]:
            child += 1
        if keys[heap[place]] <= keys[heap[child]]:
            return
        heap[place], heap[child] = heap[child], heap[place]
        place = child


def _by_walker(stream: Stream, chances: Floats, size: int, rounding: bool) -> Integers:
    """Walker's alias method: pick one of n even slots, then either its own item or its alias."""
    n = len(chances)
    own_shares, aliases = _alias_table(chances)
    if rounding:
        points = n * stream.uniforms(size)
        slots = points.astype(np.int64)
        return np.where(points < own_shares[slots] + slots, slots, aliases[slots])
    slots, uniforms = _slots_and_uniforms(stream, n, size)
    return np.where(uniforms < own_shares[slots], slots, aliases[slots])


def _alias_table(chances: Floats) -> tuple[Floats, Integers]:
    """Return the share of each slot that its own item keeps, and the item that has the rest."""
    scaled = len(chances) * chances
    short, donors = (scaled < 1).nonzero()[0].tolist(), (scaled >= 1).nonzero()[0].tolist()
    shares, aliases = scaled.tolist(), list(range(len(chances)))
    for item in short:  # The list grows: a donor that has given too much joins its end.
        if not donors:
            break
        donor = aliases[item] = donors[-1]
        shares[donor] += shares[item] - 1
        if shares[donor] < 1:
            short.append(donors.pop())
    return np.array(shares), np.array(aliases, dtype=np.int64)


def _slots_and_uniforms(stream: Stream, n: int, size: int) -> tuple[Integers, Floats]:
    """Draw, `size` times, an index below `n` by rejection and then one uniform."""
    bits = bits_for(n)
    width, slots, uniforms = words_for(bits), [], []
    while size:
        words = stream.peek(min(2 * size + 8, BATCH) * (width + 1))
        tries = as_tries(words[:-1], bits, step=1)  # One for every word at which a try could start.
        fits, start, accepted = (tries < n).tolist(), 0, []
        while size and start < len(fits):
            if fits[start]:
                accepted.append(start)
                size -= 1
                start += 1  # Its uniform.
            start += width
        stream.skip(start)
        starts = np.array(accepted, dtype=np.int64)
        slots.append(tries[starts])
        uniforms.append(as_uniforms(words[starts + width]))
    return np.concatenate(slots), np.concatenate(uniforms)
