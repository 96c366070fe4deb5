"""What the catalogue says of each function, against the function itself and its help page."""

import inspect
import pydoc
import re

import pytest

from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import fixtures_of, make_cases
from rparity.catalogue.choices import all_differences
from rparity.catalogue.prediction import predict
from rparity.catalogue.reference import WEIGHTS, weights_for
from rparity.commands.check.expectations import parity
from rparity.inputs.generated import Generator
from rparity.oracles.answers import Live
from rparity_fixtures import NA, RValue
from rparity_reference.session import RFunction, RSession

_HELP_TEXT = """function(package, topic) {
  page <- utils:::.getHelpFile(utils::help(topic, (package)))
  plain <- list(underline_titles = FALSE, width = 9999, code_quote = FALSE)
  paste(utils::capture.output(tools::Rd2txt(page, options = plain)), collapse = "\\n")
}"""
_FORMALS = """function(package, name) {
  default <- get0(paste0(name, ".default"), asNamespace(package))
  names(formals(args(if (is.null(default)) getExportedValue(package, name) else default)))
}"""


def _needs(reference):
    if reference.python:
        return reference.label
    return f"R:{reference.package}" if reference.package else "R"


def _tried(reference):
    return [value for options in reference.trials for value in options.values()]


def live(wanted):
    return [
        pytest.param(item, id=item.name, marks=pytest.mark.needs(_needs(item)))
        for item in REFERENCES.values()
        if not item.pinned and wanted(item)
    ]


@pytest.fixture(scope="module")
def session():
    with RSession() as session:
        yield session


def ask(session, code, **texts):
    arguments = {name: RValue.of_option(text) for name, text in texts.items()}
    [outcome] = session.answer(RFunction("question", code=code), [arguments])
    assert outcome.error is None
    return list(outcome.values)


def mismatches(session, reference, cases):
    results = parity(reference, cases, Live(session).answer(reference, cases).outcomes)
    return [result.describe() for result in results if result.status != "match"]


def python_object(page):
    return pydoc.locate(page.removeprefix("help(").removesuffix(")"))


def sections(session, page):
    """Return a help page's text by section. What precedes a docstring's first heading is its Description."""
    if page.startswith("?"):
        package, topic = page[1:].split("::")
        [text] = ask(session, _HELP_TEXT, package=package, topic=topic)
        first, *rest = re.split(r"^(\w[\w ]*):$", text, flags=re.MULTILINE)
    else:
        first, *rest = re.split(r"^(\w[\w ]*)\n-+$", inspect.getdoc(python_object(page)), flags=re.MULTILINE)
    found = {"Description": first} | dict(zip(rest[::2], rest[1::2], strict=True))
    return {name: " ".join(re.sub(r"[#`*_]", " ", text).split()) for name, text in found.items()}


@pytest.mark.parametrize("reference", live(all_differences))
def test_each_ruling_cites_a_real_section_and_its_words(session, reference):
    for difference in all_differences(reference):
        ruling = reference.ruling(difference.id)
        assert bool(ruling.page) == bool(ruling.section) or ruling.kind == "convention", difference.id
        if ruling.section:
            text = sections(session, ruling.page)[ruling.section]
            assert ruling.quote.replace("_", " ") in text, difference.id


@pytest.mark.parametrize("reference", live(lambda item: item.label != "utilsforecast"))
def test_the_parameters_are_the_functions_own(session, reference):
    if reference.python:
        fixed = getattr(reference.python, "keywords", ())
        every = inspect.signature(python_object(reference.help_page)).parameters
        theirs = [name for name in every if name not in fixed]
    elif reference.r_code:
        theirs = Live(session).answer(reference, []).header.parameters
    else:
        theirs = ask(session, _FORMALS, package=reference.label, name=reference.function)
    ours = [name for name in reference.parameter_names if name != "..1"]
    assert ours == [name for name in theirs if name != "..."]


@pytest.mark.parametrize("reference", live(lambda item: item.trials))
def test_the_model_answers_every_trial_as_the_real_function_does(session, reference):
    generated = Generator(reference.name, r_only=not reference.python).fixtures(reference.suite, 40)
    fixtures = [*fixtures_of(reference), *generated]
    cases = [
        case for options in reference.trials for case in make_cases(fixtures, reference.parameters, options)
    ]
    assert mismatches(session, reference, cases) == []
    assert not any(predict(reference, case).fault for case in cases)


@pytest.mark.parametrize("reference", live(lambda item: WEIGHTS in _tried(item)))
def test_awkward_weights_are_answered_rightly_or_not_at_all(session, reference):
    [name] = {name for options in reference.trials for name in options if options[name] is WEIGHTS}
    cases = [
        case
        for fixture in fixtures_of(reference)
        if 1 < (length := len(fixture.inputs["actual"])) < 6
        for first in (0, NA)
        for case in make_cases([fixture], reference.parameters, {name: (first, *weights_for(length - 1))})
        if not predict(reference, case).fault
    ]
    assert len(cases) > 20
    assert mismatches(session, reference, cases) == []
