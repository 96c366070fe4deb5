"""Which cases a verdict is about."""

from types import SimpleNamespace

import pytest

from rparity.commands.verify import claim
from rparity_fixtures import CouldNotCheck
from verdict.making import case

# Of R's parameters, the port has `trim` and must be given `needed`.
BINDING = SimpleNamespace(must_take=lambda name: name == "needed", counterpart={"trim": "trim"}.get)


@pytest.fixture(autouse=True)
def a_machine_that_sets_last_bit_cases_aside(monkeypatch):
    monkeypatch.setattr(claim, "tags_set_aside", lambda: frozenset({"last-bit"}))


def scope(only="", skip="", own=(), **pinned):
    return claim.Scope(only.split(), skip.split(), pinned, BINDING, own)


@pytest.mark.parametrize("setting", ["only", "skip"])
def test_a_misspelt_tag_is_refused(setting):
    with pytest.raises(CouldNotCheck, match="no tag 'claen'"):
        scope(**{setting: "claen"})
    scope(**{setting: "clean data fuzz uint8 mine"}, own=[case(tags=["mine"])])


@pytest.mark.parametrize(
    ("narrowing", "tags", "source", "is_wanted"),
    [
        ({}, "", "shipped", True),
        ({}, "missing", "generated", True),
        ({"only": "clean"}, "clean real", "shipped", True),
        ({"only": "clean zeros"}, "zeros", "shipped", True),
        ({"only": "clean"}, "missing", "shipped", False),
        ({"only": "clean"}, "data", "own", True),
        ({"skip": "missing"}, "zeros", "shipped", True),
        ({"skip": "missing"}, "zeros missing", "shipped", False),
        ({"skip": "real", "only": "clean"}, "clean real", "shipped", False),
        ({"skip": "data"}, "data", "own", False),
        ({"skip": "data"}, "derived from-data", "derived", False),
        ({}, "overflow", "shipped", False),
        ({}, "overflow", "own", True),
        ({"only": "overflow"}, "overflow", "shipped", True),
        ({"only": "overflow"}, "overflow r-types", "shipped", False),
        ({"only": "zeros"}, "overflow zeros", "shipped", False),
        ({}, "last-bit", "shipped", False),
        ({}, "last-bit", "own", True),
    ],
)
def test_tags_narrow_the_claim(narrowing, tags, source, is_wanted):
    assert scope(**narrowing).is_wanted(case(tags=tags.split(), source=source)) is is_wanted


@pytest.mark.parametrize(
    ("pinned", "options", "is_wanted"),
    [
        ({}, {"trim": 0.1, "needed": 1}, True),
        ({}, {"trim": 0.1, "digits": 1}, False),
        ({"trim": 0.1}, {"trim": 0.1}, True),
        ({"trim": 0.1}, {"trim": 0.2}, False),
        ({"trim": 0.1}, {}, False),
        ({"digits": 1}, {"digits": 1}, True),
    ],
)
def test_a_made_up_call_keeps_to_what_is_pinned_and_to_what_the_port_takes(pinned, options, is_wanted):
    assert scope(**pinned).is_wanted(case(source="generated", **options)) is is_wanted


def test_every_argument_may_be_pinned():
    assert scope(trim=0.1).is_wanted(case(None, source="generated", trim=0.1))


def test_the_users_own_call_is_in_the_claim_whatever_it_sets():
    assert scope(trim=0.1).is_wanted(case(source="own", trim=0.2, digits=1))


def test_a_variation_of_the_users_call_may_keep_its_options_and_vary_its_vectors():
    users = scope(own=[case(source="own", digits=1, weights=[1, 2])])
    assert users.is_wanted(case(source="derived", digits=1, weights=[2, 1]))
    assert not users.is_wanted(case(source="derived", digits=2))
    assert not users.is_wanted(case(source="generated", digits=1))


def test_the_last_of_many_calls_counts_as_the_first_does():
    own = [case(source="own")] * 6000 + [case(source="own", digits=1)]
    assert scope(own=own).is_wanted(case(source="derived", digits=1))
