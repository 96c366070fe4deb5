"""The one comparison, on values alone. test_values.py has results that come from R."""

import math

import pytest

from rparity.catalogue import REFERENCES
from rparity.catalogue.prediction import with_allowance
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.from_python import as_outcome
from rparity_fixtures import NA, Outcome, RValue

ERROR, HANG = Outcome(error="x"), Outcome(error="x", fault="hangs")


def outcome(result):
    return result if isinstance(result, Outcome) else as_outcome(result)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (1.0, 1 + 5e-13, True),
        (1.0, 1 + 2e-12, False),
        (1.0, 1 + 1e-6, False),  # DTWBI's divisor defect at n = 1e6, which np.isclose passes.
        (0.0, 1e-300, False),
        (1e-23, 0.0, False),
        (NA, math.nan, True),
        (math.nan, 0.0, False),
        (math.inf, 1e308, False),
        (math.inf, -math.inf, False),
        (1e308, -1e308, False),
        (1.0, [1.0, 1.0], False),
        (1.0, "1", False),
        ([], ERROR, False),
        (math.nan, ERROR, False),
        (ERROR, Outcome(error="y"), True),
        (ERROR, HANG, False),
        ({"r.sq": 1.0, "n": 2.0}, {"n": 2.0, "r_sq": 1.0}, True),
        ({"a": 1.0, "b": 2.0}, {"b": 1.0, "a": 2.0}, False),
        ({"a": 1.0}, {"c": 1.0}, False),
        ({"a": 1.0, "b": 2.0}, {"a": 1.0}, False),
        ({"a": 1.0, "b": 2.0}, [1.0, 2.0], True),
    ],
)
def test_the_comparison(one, other, same):
    one, other = outcome(one), outcome(other)
    assert agree(one, other) is agree(other, one) is same


def test_the_absolute_part_is_scaled_to_what_cancels():
    def zero_bias(*vectors):
        case = Case("case", dict(zip("ap", map(RValue.of, vectors), strict=True)), ("a", "p"))
        return with_allowance(REFERENCES["Metrics::bias"], case, Outcome.of([0]))

    assert agree(zero_bias([1, 3], [2, 2]), Outcome.of([1e-16]))
    assert not agree(zero_bias([1, 3], [2, 2]), Outcome.of([1e-13]))
    assert not agree(zero_bias([1e-9, 3e-9], [2e-9, 2e-9]), Outcome.of([1e-16]))
