"""Put a port's result into the containers of R's, where the two differ harmlessly.

Nothing here decides that values agree. What cannot be rearranged is left for the comparison to report.
"""

from rparity.core.containers.arrays import as_array
from rparity.core.containers.frames import as_frame
from rparity.core.containers.vectors import as_vector, members_of
from rparity.core.labels import long_axes, matched
from rparity_fixtures import RValue

# Stands in for a part of R's result that the port need not return.
LEFT_OUT = RValue("other", ("left out",))


def arranged(got: RValue, like: RValue) -> RValue:
    if like.is_frame:
        table = as_frame(got, like)
        return _each_arranged(table, like) if table.is_frame and table.names == like.names else table
    if like.type == "list":
        return _as_list(got, like)
    if len(long_axes(like)) > 1:
        return as_array(got, like)
    return as_vector(got, like)


def _each_arranged(got: RValue, like: RValue) -> RValue:
    members = []
    for own, model in zip(got.values, like.values, strict=True):
        if like.is_frame and not model.is_frame:
            model = model.having({"names": None})  # A column goes by its rows, whatever names it has kept.
        members.append(own if own is LEFT_OUT else arranged(own, model))
    return got.holding(members)


def _as_list(got: RValue, like: RValue) -> RValue:
    if got.type in ("null", "other"):
        return got
    got = members_of(got, like)
    if not (like.names and got.names):
        return _each_arranged(got, like) if len(got) == len(like) else got
    places = matched(like.names, got.names)
    has_extra = len(got) > len(places) - places.count(None)
    absent = [member for member, place in zip(like.values, places, strict=True) if place is None]
    may_be_absent = bool(like.classes) or all(member.type in ("null", "other") for member in absent)
    if has_extra or not may_be_absent:
        return got
    members = RValue.of([LEFT_OUT if place is None else got.values[place] for place in places], "list")
    return _each_arranged(members.having({"names": like.attributes["names"]}), like)
