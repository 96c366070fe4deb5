import math

import pytest

from rparity.catalogue.metrics import METRICS
from rparity.core.case import Case
from rparity.core.comparison import agree, unknown_terms
from rparity_fixtures import NA, Outcome, RValue

ERROR, HANG = Outcome(error="x"), Outcome(error="x", fault="hangs")


def case_of(*vectors):
    return Case("case", dict(zip("ap", map(RValue.of, vectors), strict=True)), ("a", "p"))


def values(*numbers, names=None):
    return Outcome(numbers, names=names)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (values(1.0), values(1 + 5e-13), True),
        (values(1.0), values(1 + 2e-12), False),
        (values(1.0), values(1 + 1e-6), False),  # DTWBI's divisor defect at n = 1e6, which np.isclose passes.
        (values(0.0), values(1e-300), False),
        (values(NA), values(math.nan), True),
        (values(math.nan), values(0.0), False),
        (values(math.inf), values(1e308), False),
        (values(math.inf), values(-math.inf), False),
        (values(1e308), values(-1e308), False),
        (values(1.0), values(1.0, 1.0), False),
        (values(1.0), values("1"), False),
        (values(), ERROR, False),
        (values(math.nan), ERROR, False),
        (ERROR, Outcome(error="y"), True),
        (ERROR, HANG, False),
        (values(1.0, 2.0, names=("r.sq", "n")), values(2.0, 1.0, names=("n", "r_sq")), True),
        (values(1.0, 2.0, names=("a", "b")), values(1.0, 2.0, names=("b", "a")), False),
        (values(1.0, names=("a",)), values(1.0, names=("c",)), False),
        (values(1.0, 2.0, names=("a", "b")), values(1.0, 2.0), True),
    ],
)
def test_the_comparison(one, other, same):
    case, cancelling = case_of([1], [2]), METRICS["mae"].cancelling
    assert agree(one, other, cancelling, case) is agree(other, one, cancelling, case) is same


def test_the_absolute_part_is_scaled_to_what_cancels():
    bias = METRICS["bias"].cancelling
    assert agree(values(0.0), values(1e-16), bias, case_of([1, 3], [2, 2]))
    assert not agree(values(0.0), values(1e-14), bias, case_of([1, 3], [2, 2]))
    assert not agree(values(0.0), values(1e-16), bias, case_of([1e-9, 3e-9], [2e-9, 2e-9]))


def test_huge_inputs_do_not_widen_the_tolerance_of_an_unknown_function():
    assert not agree(values(0.5), values(0.5 + 1e-11), unknown_terms, case_of([1e200], [1e200]))
