"""`rparity explain`: one card from the atlas, by name."""

from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import CHOICES, DIFFERENCES, all_differences, differences_of_kind
from rparity.catalogue.metrics import TEXTBOOK_METRICS
from rparity.catalogue.rulings import MEANINGS
from rparity.commands.atlas import lists
from rparity.commands.atlas.cards import function_card
from rparity.commands.atlas.differences import difference_card
from rparity.commands.atlas.glossary import about_names, metrics_called
from rparity.commands.atlas.metric_page import metric_page
from rparity.commands.atlas.survey import Survey, by_name, of_metric
from rparity.diagnosis.output import FLOAT32, FRACTION, SIGN
from rparity.reports.document import Block, Facts, Heading, Paragraph
from rparity_fixtures.errors import CouldNotCheck, suggestion

_OTHER_CHOICES = CHOICES | {choice.id: choice for choice in (FLOAT32, FRACTION, SIGN)}


def _listing() -> list[Block]:
    kinds = [(kind, ", ".join(item.id for item in differences_of_kind(kind))) for kind in MEANINGS]
    return [
        Heading("Metrics"),
        lists.metrics_table(),
        Heading("Functions, named as package::function"),
        lists.functions_by_package(),
        Heading("Differences"),
        Facts(kinds),
        *about_names(REFERENCES.values()),
    ]


def explain(name: str | None) -> list[Block]:
    if name is None:
        return _listing()
    wanted = name.lower()
    if metrics := [key for key in metrics_called(name) if key in TEXTBOOK_METRICS]:
        survey = Survey(implementations := [item for key in metrics for item in of_metric(key)])
        return [
            *(block for key in metrics for block in metric_page(survey, key)),
            *about_names(implementations),
        ]
    if difference := DIFFERENCES.get(wanted):
        return difference_card(
            Survey(item for item in REFERENCES.values() if difference in all_differences(item)), difference
        )
    if choice := _OTHER_CHOICES.get(wanted):
        return [Heading(choice.id, 1), Paragraph(f"A cause that verify names: the port {choice.does}.")]
    if references := [
        item
        for item in REFERENCES.values()
        if wanted in (item.name.lower(), item.function.lower(), item.label.lower())
    ]:
        survey = Survey(references)
        return [block for reference in references for block in function_card(survey, reference)]
    if holding := [item.name for item in by_name(REFERENCES.values()) if wanted in item.name.lower()]:
        raise CouldNotCheck(f"Nothing is called {name!r}. These names hold it: {', '.join(holding)}.")
    known = [
        *TEXTBOOK_METRICS,
        *_OTHER_CHOICES,
        *REFERENCES,
        *(item.function for item in REFERENCES.values()),
    ]
    raise CouldNotCheck(
        f"Nothing is called {name!r}.{suggestion(name, known)} `rparity explain` lists every name; a cause "
        "that it lacks is described where a report names it."
    )
