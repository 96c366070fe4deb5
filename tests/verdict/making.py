"""Hand-made values, cases and results for the tests of the verdict. These need no R and start no process."""

from rparity.core.case import Case
from rparity.core.from_python import as_outcome
from rparity.core.result import Result
from rparity_fixtures import NA, Outcome, RValue
from rparity_fixtures.classes import named_list, text

ERROR = Outcome(error="stops")
HANG = Outcome(error="does not return", fault="hangs")
ONLY_NA = Outcome.of([NA])


def value(given):
    """A list is a vector, a dict a named list, and anything else a scalar."""
    if isinstance(given, dict):
        return named_list({name: value(member) for name, member in given.items()})
    return given if isinstance(given, RValue) else RValue.of_option(given)


def classed(**members):
    """A list with a class, of which a port may return some parts only."""
    return value(members).having({"class": text(["htest"])})


def answer(given):
    return given if isinstance(given, Outcome) else Outcome(value(given))


def from_port(given):
    return given if isinstance(given, Outcome) else as_outcome(given)


def case(x=(1, 2), *, tags=(), source="shipped", form="", **options):
    """A call with the data `x`, or with none if that is None."""
    data = {} if x is None else {"x": x}
    arguments = {name: value(given) for name, given in (data | options).items()}
    return Case(f"case-{len(arguments)}", arguments, tuple(data), tuple(tags), form, source)


def result(on, expected, got=None, status="match"):
    expected = answer(expected)
    got = expected if got is None else from_port(got)
    compared = expected.has_value and status != "refused"
    return Result(on.id, on.group, on, expected, got, status, compared=compared)
