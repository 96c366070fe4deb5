"""`rparity atlas`: write every page, as a static site or as Markdown."""

from pathlib import Path

from rparity.catalogue import REFERENCES
from rparity.catalogue.choices import DIFFERENCES, differences_of_kind
from rparity.catalogue.metrics import TEXTBOOK_METRICS
from rparity.catalogue.rulings import MEANINGS
from rparity.commands.atlas import lists
from rparity.commands.atlas.cards import function_card
from rparity.commands.atlas.differences import difference_card, difference_entry
from rparity.commands.atlas.glossary import about_names
from rparity.commands.atlas.matrix import matrix_pages
from rparity.commands.atlas.metric_page import metric_page, metric_summary
from rparity.commands.atlas.plots import PLOTS
from rparity.commands.atlas.survey import Survey, difference_link, function_link, metric_link, of_metric
from rparity.reports import html, markdown
from rparity.reports.document import Block, Heading, Link, Mono, Paragraph
from rparity_fixtures import CouldNotCheck
from rparity_fixtures.files import write_atomically

_NAVIGATION = [
    Link("Metrics", "index"),
    Link("Functions", "functions"),
    Link("Known defects", "defects"),
    Link("Agreement", "matrix"),
    Link("Differences", "differences"),
    Link("Worked examples", "examples"),
]
_MARK = "Generated from the recordings by "  # A file without it is someone else's, and is never replaced.
_GENERATED = Paragraph([_MARK, Mono("rparity atlas"), "."])


def _pages(survey: Survey) -> dict[str, list[Block]]:
    pages = {
        "index": lists.index_page(survey),
        "functions": lists.functions_page(survey),
        "defects": lists.defects_page(survey),
        "differences": lists.differences_page(),
        "examples": lists.examples_page(survey),
    }
    for key in TEXTBOOK_METRICS:
        page = pages[metric_link(key).page] = metric_page(survey, key)
        page.append(Paragraph(["See ", Link("which of these agree on which inputs", "matrix", key), "."]))
        if key in PLOTS:
            title, plot = PLOTS[key]
            page += [Heading(title), plot()]
        page += about_names(of_metric(key))
    pages |= {function_link(item).page: function_card(survey, item) for item in REFERENCES.values()}
    pages |= {difference_link(item).page: difference_card(survey, item) for item in DIFFERENCES.values()}
    return pages | matrix_pages(survey)


def _write(folder: Path, texts: dict[str, str]) -> None:
    for name in texts:
        if (path := folder / name).exists() and _MARK.encode() not in path.read_bytes():
            raise CouldNotCheck(f"{path} exists and is not a page of the atlas. Choose another folder.")
    for name, text in texts.items():
        write_atomically(folder / name, text)


def write_site(folder: Path) -> str:
    texts = {}
    for name, blocks in _pages(Survey(REFERENCES.values())).items():
        title = next(block.text for block in blocks if isinstance(block, Heading))
        texts[f"{name}.html"] = html.render([*blocks, _GENERATED], f"{title} · rparity atlas", _NAVIGATION)
    _write(folder, texts)
    return f"Wrote {len(texts)} pages. Open {folder / 'index.html'}"


def write_markdown(folder: Path) -> str:
    survey = Survey(REFERENCES.values())
    definitions: list[Block] = [Heading("Metric definitions", 1)]
    for key in TEXTBOOK_METRICS:
        definitions += metric_summary(survey, key, level=2)
    differences: list[Block] = [Heading("Differences from the textbook", 1)]
    for kind, meaning in MEANINGS.items():
        differences += [Heading(kind.capitalize()), Paragraph(meaning)]
        for difference in differences_of_kind(kind):
            differences += difference_entry(survey, difference, kind)
    pages = {
        "definitions.md": [*definitions, *about_names(REFERENCES.values())],
        "differences.md": [*differences, *about_names(REFERENCES.values())],
        "worked-examples.md": lists.examples_page(survey),
    }
    _write(
        folder,
        {name: markdown.render([blocks[0], _GENERATED, *blocks[1:]]) for name, blocks in pages.items()},
    )
    return f"Wrote {', '.join(pages)} in {folder}"
