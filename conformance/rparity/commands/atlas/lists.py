"""The pages that list things: the index, the functions, the differences and the worked examples."""

from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import differences_of_kind
from rparity.catalogue.metrics import METRICS, TEXTBOOK_METRICS
from rparity.catalogue.rulings import MEANINGS
from rparity.commands.atlas.differences import defects_list, is_defect
from rparity.commands.atlas.glossary import about_names, defined_formula
from rparity.commands.atlas.survey import (
    Survey,
    by_name,
    difference_link,
    function_link,
    metric_link,
    of_metric,
    shown_inputs,
)
from rparity.core import notation
from rparity.reports.document import (
    Block,
    Code,
    Facts,
    Heading,
    Inline,
    Items,
    Link,
    Mono,
    Paragraph,
    Span,
    Table,
    joined,
)
from rparity_fixtures import suite

_SPELT_OUT = 12  # Longer inputs are shown by their fixture's name.
_SEEDED_VECTORS = """\
# For the old sampler, first run RNGkind(sample.kind = "Rounding").
set.seed(123); y <- sample.int(100, 100, replace = TRUE)
set.seed(321); y_hat <- sample.int(100, 100, replace = TRUE)"""
_EXAMPLE_GROUPS = {
    "old-sampler": "The seeded vectors under the old sampler",
    "new-sampler": "The seeded vectors under today's sampler",
    "taught": "What is commonly taught",
    "quirk": "Quirks",
}


def metrics_table() -> Table:
    rows: list[list[Inline]] = [
        [metric_link(key), METRICS[key].title, defined_formula(key), str(len(of_metric(key)))]
        for key in TEXTBOOK_METRICS
    ]
    return Table(["Metric", "Name", "Formula", "Functions"], rows)


def functions_by_package() -> Facts:
    packages: dict[str, list[Span]] = {}
    for reference in by_name(REFERENCES.values()):
        packages.setdefault(reference.label, []).append(
            function_link(reference)._replace(text=reference.function)
        )
    return Facts([(label, joined(links)) for label, links in packages.items()])


def functions_page(survey: Survey) -> list[Block]:
    rows: list[list[Inline]] = []
    for reference in by_name(REFERENCES.values()):
        defects = [
            difference_link(item.difference) for item in survey.witnesses(reference) if is_defect(item)
        ]
        rows.append(
            [function_link(reference), METRICS[reference.metric].title, joined(defects) or "none known"]
        )
    return [
        Heading("Functions", 1),
        Table(["Function", "Metric", "Known defects"], rows, search="Type part of a name"),
        *about_names(REFERENCES.values()),
    ]


def defects_page(survey: Survey) -> list[Block]:
    return [
        Heading("Known defects", 1),
        Paragraph(f"{MEANINGS['upstream defect']} None is known in any other function here."),
        defects_list(survey.witnesses(*REFERENCES.values())),
        *about_names(witness.reference for witness in survey.evidence.witnesses if is_defect(witness)),
    ]


def index_page(survey: Survey) -> list[Block]:
    versions = {reference.label: survey.versions(reference) for reference in by_name(REFERENCES.values())}
    faulty = {witness.reference for witness in survey.evidence.witnesses if is_defect(witness)}
    credits = dict.fromkeys(fixture.credit for fixture in suite("pairs") if fixture.credit)
    return [
        Heading("An atlas of error metrics in R and Python", 1),
        Paragraph(
            "Which MAPE is this, and how do you get the same number over there? What a function gives was "
            "recorded by running it. What it would give without some difference comes from a model that "
            f"reproduces every recording: {len(survey.evidence.results):,} checks held when this atlas was "
            "written."
        ),
        Items(
            [
                [
                    Link("Known defects", "defects"),
                    f": {len(faulty)} functions give a wrong answer somewhere.",
                ],
                [Link("Functions", "functions"), f": find one of the {len(REFERENCES)} by part of its name."],
                [Link("Agreement", "matrix"), ": which implementations agree on which kinds of input."],
                [Link("Differences", "differences"), ": every way in which one departs from the textbook."],
                [Link("Worked examples", "examples"), ": common claims, with the figures that show them."],
            ]
        ),
        Heading("Metrics"),
        metrics_table(),
        Heading("Versions"),
        Facts(list(versions.items())),
        *about_names(REFERENCES.values()),
        Heading("Data"),
        *(Paragraph(f"{credit}.") for credit in credits),
    ]


def differences_page() -> list[Block]:
    blocks: list[Block] = [Heading("Differences from the textbook", 1)]
    for kind, meaning in MEANINGS.items():
        rows: list[list[Inline]] = [
            [difference_link(item), item.does, joined([function_link(found) for found in references])]
            for item, references in differences_of_kind(kind).items()
        ]
        blocks += [
            Heading(kind.capitalize()),
            Paragraph(meaning),
            Table(["Difference", "It", "In"], rows),
        ]
    return [*blocks, *about_names(REFERENCES.values())]


def examples_page(survey: Survey) -> list[Block]:
    blocks: list[Block] = [
        Heading("Worked examples", 1),
        Paragraph(
            "The seeded vectors are these: y is actual and y_hat is predicted. "
            "The gap makes element 1 of both missing."
        ),
        Code(_SEEDED_VECTORS, "r"),
    ]
    for group, title in _EXAMPLE_GROUPS.items():
        rows: list[list[Inline]] = []
        for example, results in survey.evidence.examples:
            if example.id.startswith(f"{group}/"):
                references = [REFERENCES[figure.of] for figure in example.figures]
                figures: list[Span] = []
                for reference, result in zip(references, results, strict=True):
                    short = result.case.size <= _SPELT_OUT
                    figures += [
                        function_link(reference),
                        " on ",
                        shown_inputs(reference, result.case) if short else Mono(result.case.id),
                        f": {notation.outcome(result.got, 8, message=False)}.\n",
                    ]
                recorded = "; ".join(dict.fromkeys(survey.versions(reference) for reference in references))
                rows.append([example.claim, figures, example.holds_for or recorded])
        blocks += [Heading(title, anchor=group), Table(["Claim", "Figures", "Holds for"], rows)]
    return [*blocks, *about_names(REFERENCES.values())]
