"""The parity suite from recordings. It needs no R."""

from functools import cache

import pytest

from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import DIFFERENCES, all_differences
from rparity.catalogue.examples import EXAMPLES
from rparity.commands.check.run import gather

evidence = cache(gather)
DECLARED = [
    (name, choice.id) for name, reference in REFERENCES.items() for choice in all_differences(reference)
]


def readable(name):
    return name.replace("::", ".")


def assert_all_match(results):
    assert results
    assert [result.describe() for result in results if result.status != "match"] == []


@pytest.mark.parametrize("name", REFERENCES, ids=readable)
def test_python_gives_the_recorded_answers(name):
    assert_all_match([result for result in evidence().results if result.id.startswith(f"{name}/")])


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.id)
def test_worked_example(example):
    [results] = [results for worked, results in evidence().examples if worked is example]
    assert len(results) == len(example.figures)
    assert_all_match(results)


@pytest.mark.parametrize(("name", "difference"), DECLARED, ids=readable)
def test_parity_breaks_without_the_difference(name, difference):
    assert any((w.reference.name, w.difference.id) == (name, difference) for w in evidence().witnesses)


@pytest.mark.parametrize("difference", DIFFERENCES)
def test_the_declared_witness_shows_the_difference(difference):
    assert any(w.difference.id == difference and w.is_declared for w in evidence().witnesses)
