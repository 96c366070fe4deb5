"""Sampling in which every item is as likely. Indices start at 0."""

from operator import length_hint

import numpy as np

from errmetrics.r.random_numbers.stream import BATCH, Integers, Stream, as_tries, bits_for, words_for
from errmetrics.r.vectors import INTEGER_MAX

_HASHED_ABOVE = 10**7  # From here R samples without replacement by drawing again on a repeat.
_WORTH_ARRAYS = 400  # Fewer draws than this are quicker one by one.


class _UntouchedPile(dict[int, int]):
    """Stands for `list(range(n))` where only a few places will be touched."""

    def __missing__(self, place: int) -> int:
        return place


def with_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Integers:
    if rounding:
        uniforms = stream.uniforms(size) if n <= INTEGER_MAX else stream.fine_uniforms(size, 25)
        return np.array(n * uniforms, dtype=np.int64)
    bits = bits_for(n)
    width, drawn, filled = words_for(bits), np.empty(size, np.int64), 0
    while needed := size - filled:
        ample = (needed << bits) // n * 9 // 8 + 16
        tries = as_tries(stream.peek(min(ample, 2 * BATCH) * width), bits, width)
        accepted = (tries < n).nonzero()[0][:needed]
        stream.skip(width * (accepted.item(-1) + 1 if len(accepted) == needed else len(tries)))
        drawn[filled : filled + len(accepted)] = tries[accepted]
        filled += len(accepted)
    return drawn


def without_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Integers:
    if n > _HASHED_ABOVE and size <= n / 2:
        drawn: dict[int, None] = {}
        while len(drawn) < size:
            drawn.update(dict.fromkeys(with_replacement(stream, n, size - len(drawn), rounding).tolist()))
        return np.fromiter(drawn, np.int64, size)
    # R draws places in a pile that shrinks: its last item fills each hole.
    if rounding:
        places = np.array(np.arange(n, n - size, -1) * stream.uniforms(size), dtype=np.int64)
        return _deal_each(n, places.tolist()) if size < _WORTH_ARRAYS else _deal_all(n, places)
    if size < _WORTH_ARRAYS:
        return _deal_each(n, _each_place(stream, n, n - size))
    return _deal_all(n, _all_places(stream, n, n - size))


def _each_place(stream: Stream, n: int, left: int) -> list[int]:
    """Return a place below `n`, one below `n - 1`, and so on until `left` items remain."""
    places: list[int] = []
    while n > left:
        bits = bits_for(n)
        width, mask = words_for(bits), (1 << bits) - 1
        tries = as_tries(stream.peek(((n - left) * 3 // 2 + 8) * width), bits, width).tolist()
        waiting, turn = iter(tries), max(left, (mask + 1) // 2)  # At `turn`, it ends or needs a bit less.
        for number in waiting:
            if (place := number & mask) < n:
                places.append(place)
                n -= 1
                if n == turn:
                    if n in (left, 2**15):  # From 2^15 down, a try takes one word and no longer two.
                        break
                    mask, turn = mask // 2, max(left, n // 2)
        stream.skip((len(tries) - length_hint(waiting)) * width)
    return places


def _all_places(stream: Stream, n: int, left: int) -> Integers:
    """Return the same as `_each_place`, a batch at a time."""
    parts = []
    while n - left >= _WORTH_ARRAYS:
        bits = bits_for(n)
        width = words_for(bits)
        count = min(n - left, n - (1 << bits) // 2, n // 4, BATCH)  # All used before `n` needs fewer bits.
        tries = as_tries(stream.peek(count * width), bits, width)
        stream.skip(count * width)
        parts.append(tries[_accepted(tries, n)])
        n -= len(parts[-1])
    return np.concatenate([*parts, np.array(_each_place(stream, n, left), dtype=np.int64)])


def _accepted(tries: Integers, n: int) -> Integers:
    """Return where a try is below `n` less the number of tries accepted before it."""
    accepted = tries < n - np.arange(len(tries))  # These would be, even if all before them were.
    doubtful = (~accepted & (tries < n)).nonzero()[0]
    room = n - tries[doubtful] - accepted.cumsum()[doubtful]
    late = 0
    for place, allowed in zip(doubtful.tolist(), room.tolist(), strict=True):
        if late < allowed:
            accepted[place] = True
            late += 1
    return accepted.nonzero()[0]


def _deal_each(n: int, places: list[int]) -> Integers:
    pile, drawn = list(range(n)) if n <= 4 * len(places) else _UntouchedPile(), []
    for place in places:
        n -= 1
        drawn.append(pile[place])
        pile[place] = pile[n]
    return np.fromiter(drawn, np.int64, len(drawn))


def _deal_all(n: int, places: Integers) -> Integers:
    """Return the same as `_deal_each`, by tracing each item back through the holes that it has filled."""
    steps = np.arange(len(places))
    ordered = np.sort(places << 31 | steps)  # By place, then by step.
    sorted_places, sorted_steps = ordered >> 31, ordered & INTEGER_MAX
    repeats = sorted_places[1:] == sorted_places[:-1]

    # A step moves the item at place n - 1 - step, which the latest draw from there, if any, had put there.
    latest = (np.append(~repeats, True) & (sorted_places >= n - len(places))).nonzero()[0]
    first_mover = steps
    first_mover[n - 1 - sorted_places[latest]] = sorted_steps[latest]
    while not np.array_equal(earlier := first_mover.take(first_mover), first_mover):
        first_mover = earlier

    # A place holds its own item at first, and then the one that the last draw from it moved there.
    again = repeats.nonzero()[0]
    drawn = places.copy()
    drawn[sorted_steps[again + 1]] = n - 1 - first_mover.take(sorted_steps[again])
    return drawn
