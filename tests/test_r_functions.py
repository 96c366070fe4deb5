"""errmetrics.r as Python. Its answers are checked against R under conformance/."""

import inspect
import math

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from errmetrics import r
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import recorded_cases
from rparity.catalogue.prediction import predict, python_answers
from rparity.core.comparison import identical
from rparity.oracles.answers import Recorded
from rparity_fixtures import RValue
from rparity_reference.session import RFunction, RSession

MIRRORED = [reference for reference in REFERENCES.values() if reference.mirror]


def test_the_three_packages_have_44_functions():
    assert sum(reference.label in ("Metrics", "ie2misc", "DTWBI") for reference in MIRRORED) == 44


@pytest.mark.parametrize("reference", [item for item in MIRRORED if item.package], ids=lambda item: item.name)
def test_parameters_have_rs_names_in_rs_order(reference):
    theirs = Recorded().answer(reference, []).header.parameters
    assert list(inspect.signature(reference.mirror).parameters) == [name.replace(".", "_") for name in theirs]


@pytest.mark.parametrize("reference", MIRRORED, ids=lambda item: item.name)
def test_the_model_that_answers_for_users_data_is_the_public_function(reference):
    cases = recorded_cases(reference)
    for case, public in zip(cases, python_answers(reference, cases), strict=True):
        modelled = predict(reference, case)
        assert (modelled.error is None) == (public.error is None), case.id
        assert identical(modelled, public), case.id


def test_python_types_are_read_as_rs():
    with pytest.warns(r.RWarning, match="overflow") as caught:
        assert math.isnan(r.metrics.mae(pd.Series([2147483647, None], dtype="Int64"), [-1, 0]))
    assert caught[0].filename == __file__
    assert r.metrics.mae([2147483647.0], [-1]) == r.metrics.mae([2**31], [0]) == 2**31
    assert r.metrics.ll([math.nan], [0.5]).tolist() == [math.inf]
    assert np.isnan(r.metrics.ll([None], [0.5])).all()
    assert r.metrics.accuracy(pd.Series(["a", "b"], dtype="category"), np.array(["a", "c"])) == 0.5
    assert r.metrics.mapk(2, pd.Series([[1], [2, 3]]), np.array([[1, 2], [3, 2]])) == 1
    assert math.isnan(r.metrics.logLoss([1, 0], pa.array([0.9, None])))
    assert r.RNG(5).sample_int(153, 0.7 * 153).tolist() == r.RNG(5).sample_int(153, 107).tolist()
    with pytest.raises(ValueError, match="True or False"):
        r.base.mean([1, None], na_rm="FALSE")
    assert r.base.round(0.35, 1) == 0.3
    with pytest.raises(ValueError, match="logical"):
        r.ie2misc.mae([True, False], [1, 2])
    with pytest.raises(ValueError, match="text"):
        r.metrics.mae(["1"], [1])


def test_inputs_are_left_as_they_were():
    actual, predicted = np.array([0.0, 9, 4, 1]), np.array([0.0, 2, 7, 3])
    for function in (r.metrics.mdae, r.dtwbi.compute_fa2, r.dtwbi.compute_fsd):
        function(actual, predicted)
    for function in (r.base.median, r.base.IQR, r.base.sd, r.base.round):
        function(actual)
    assert (actual.tolist(), predicted.tolist()) == ([0, 9, 4, 1], [0, 2, 7, 3])


@pytest.mark.parametrize(("call", "message"), [
    (lambda: r.RNG(2**31), "seed"),
    (lambda: r.RNG(1, "rounding"), "sample_kind"),
    (lambda: r.RNG(1).runif(-1), "n must be"),
    (lambda: r.RNG(1).sample_int(3.5, 1), "whole number"),
])  # fmt: skip
def test_the_generator_refuses_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.needs("R")
@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_long_streams_are_rs_to_the_last_bit(kind):
    code = f"""function() {{
      suppressWarnings(set.seed(9, sample.kind = "{kind}"))
      c(sample.int(70000), stats::rnorm(70000), sample.int(3e5, 2e5, TRUE),
        sample.int(2e7, 3e4), stats::runif(70000))
    }}"""
    with RSession() as session:
        [theirs] = session.answer(RFunction("stream", code=code), [{}])
    ours = r.RNG(9, kind)
    drawn = [ours.sample_int(70000, 70000), ours.rnorm(70000), ours.sample_int(300000, 200000, True)]
    drawn += [ours.sample_int(2 * 10**7, 30000), ours.runif(70000)]
    np.testing.assert_array_equal(np.concatenate(drawn), theirs.values)


@pytest.mark.needs("R:Metrics", "R:ie2misc", "R:DTWBI")
def test_long_vectors_agree_with_r():
    generator = np.random.default_rng(0)
    actual = generator.lognormal(size=300_000).round(1) + 1e6
    inputs = {
        "actual": actual,
        "predicted": generator.permutation(actual) + generator.integers(0, 2, len(actual)),
    }
    with RSession() as session:
        for reference in MIRRORED:
            if (
                reference.suite in ("pairs", "vectors")
                and not reference.pinned
                and "log" not in reference.metric
                and "sle" not in reference.metric
            ):
                arguments = {name: RValue.of(inputs[role]) for name, role in reference.parameters.items()}
                [theirs] = session.answer(RFunction(reference.function, reference.label), [arguments])
                ours = reference.mirror(*(vector.values for vector in arguments.values()))
                np.testing.assert_allclose(
                    ours, theirs.values, rtol=1e-12, atol=4e-15, err_msg=reference.name
                )
