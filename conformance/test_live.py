"""The parity suite against the real packages, with a short seeded round of fuzzing."""

import pytest

from rparity.catalogue import REFERENCES
from rparity.commands.check.run import gather
from rparity.commands.check.summary import summarise
from rparity.oracles.mode import Mode
from rparity_reference.session import RFunction, RSession


def _needs(reference):
    if reference.python:
        return reference.label
    return f"R:{reference.package}" if reference.package else "R"


PACKAGES = {reference.label: _needs(reference) for reference in REFERENCES.values() if not reference.pinned}
# Exports that compute no metric.
OTHER_EXPORTS = {
    "Metrics": "",
    "ie2misc": "%+na% adaps adaps2 adapsBATCH expFileOutput expFileOutputBATCH psfFileChange "
    "psfFileChangeBATCH qw qw2 qwBATCH sat_enthalpy sat_enthalpy2",
    "DTWBI": ".globalfeatures DTWBI_univariate dist_afbdtw gapCreation local.derivative.ddtw minCost",
}


def needing(labels):
    return [pytest.param(label, marks=pytest.mark.needs(PACKAGES[label])) for label in labels]


@pytest.mark.parametrize("package", needing(PACKAGES))
def test_python_and_the_recordings_give_the_live_answers(package):
    evidence = gather([package], Mode(live=True, fuzz=200, seed=1))
    report = summarise(evidence)
    assert report.passed, report
    assert all(answered.live for answered in evidence.answered.values())
    assert evidence.fuzzing.inputs == 200 * len(evidence.answered)


@pytest.mark.parametrize("package", needing(OTHER_EXPORTS))
def test_the_catalogue_has_every_metric_that_is_exported(package):
    with RSession() as session:
        [exports] = session.answer(
            RFunction("exports", package, code=f'function() getNamespaceExports("{package}")'), [{}]
        )
    catalogued = {reference.function for reference in REFERENCES.values() if reference.label == package}
    assert set(exports.values) - set(OTHER_EXPORTS[package].split()) == catalogued
