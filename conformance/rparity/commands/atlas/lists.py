"""The pages that list things: the index, the functions, the differences and the worked examples."""

from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import DIFFERENCES
from rparity.catalogue.metrics import METRICS, TEXTBOOK_METRICS
from rparity.commands.atlas.survey import Survey, difference_link, function_link, metric_link, of_metric
from rparity.core import notation
from rparity.reports.document import (
    Block,
    Code,
    Facts,
    Heading,
    Inline,
    Link,
    Mono,
    Paragraph,
    Span,
    Table,
    joined,
)
from rparity_fixtures import suite

KINDS_OF_DIFFERENCE = {
    "upstream defect": "The result is wrong by the function's own purpose or help page.",
    "undocumented": "It may be meant, but a reader of the help page would not expect it.",
    "convention": "One reasonable choice among several.",
}
_SPELT_OUT = 12  # Longer inputs are shown by their fixture's name.
_SEEDS = (("y", 123), ("y_hat", 321))
_EXAMPLE_GROUPS = {
    "old-sampler": "The seeded vectors under the old sampler",
    "new-sampler": "The seeded vectors under today's sampler",
    "taught": "What is commonly taught",
    "quirk": "Quirks",
}


def metrics_table() -> Table:
    rows: list[list[Inline]] = [
        [metric_link(key), METRICS[key].title, METRICS[key].formula, str(len(of_metric(key)))]
        for key in TEXTBOOK_METRICS
    ]
    return Table(["Metric", "Name", "Formula", "Functions"], rows)


def functions_by_package() -> Facts:
    packages: dict[str, list[Span]] = {}
    for reference in REFERENCES.values():
        packages.setdefault(reference.label, []).append(
            function_link(reference)._replace(text=reference.function)
        )
    return Facts([(label, joined(links)) for label, links in packages.items()])


def index_page(survey: Survey) -> list[Block]:
    versions = {reference.label: survey.versions(reference) for reference in REFERENCES.values()}
    credits = dict.fromkeys(fixture.credit for fixture in suite("pairs") if fixture.credit)
    return [
        Heading("An atlas of error metrics in R and Python", 1),
        Paragraph(
            "Which MAPE is this, and how do you get the same number over there? What a function gives was "
            "recorded by running it. What it would give without some difference comes from a model that "
            f"reproduces every recording: {len(survey.evidence.results):,} checks held when this atlas was "
            "written."
        ),
        Heading("Metrics"),
        metrics_table(),
        Paragraph(
            [
                "See also ",
                Link("who agrees with whom", "matrix"),
                ", ",
                Link("every difference", "differences"),
                " and ",
                Link("the worked examples", "examples"),
                ".",
            ]
        ),
        Heading("Functions", anchor="functions"),
        functions_by_package(),
        Heading("Versions"),
        Facts(list(versions.items())),
        Heading("Data"),
        *(Paragraph(f"{credit}.") for credit in credits),
    ]


def differences_page() -> list[Block]:
    blocks: list[Block] = [Heading("Differences from the textbook", 1)]
    for kind, meaning in KINDS_OF_DIFFERENCE.items():
        rows: list[list[Inline]] = [
            [difference_link(item), item.does] for item in DIFFERENCES.values() if item.kind == kind
        ]
        blocks += [
            Heading(kind.capitalize()),
            Paragraph(meaning),
            Table(["Difference", "It"], rows),
        ]
    return blocks


def examples_page(survey: Survey) -> list[Block]:
    blocks: list[Block] = [
        Heading("Worked examples", 1),
        Paragraph("The seeded vectors are these. The gap makes element 1 of both missing."),
        Code(
            "\n".join(
                f"set.seed({seed}); {name} <- sample.int(100, 100, replace = TRUE)" for name, seed in _SEEDS
            )
        ),
    ]
    for group, title in _EXAMPLE_GROUPS.items():
        rows: list[list[Inline]] = []
        for example, results in survey.evidence.examples:
            if example.id.startswith(f"{group}/"):
                references = [REFERENCES[figure.of] for figure in example.figures]
                figures: list[Span] = []
                for reference, result in zip(references, results, strict=True):
                    shown = (
                        notation.inputs(result.case.arguments)
                        if result.case.size <= _SPELT_OUT
                        else result.case.id
                    )
                    figures += [
                        function_link(reference),
                        " on ",
                        Mono(shown),
                        f": {notation.outcome(result.got, 8, message=False)}.\n",
                    ]
                recorded = "; ".join(dict.fromkeys(survey.versions(reference) for reference in references))
                rows.append([example.claim, figures, example.holds_for or recorded])
        blocks += [Heading(title, anchor=group), Table(["Claim", "Figures", "Holds for"], rows)]
    return blocks
