"""From each command's arguments to its result. Each imports what it needs, so that none pays for another."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rparity.commands.arguments import VERIFY_SETTINGS
from rparity.commands.output import Page, print_lines
from rparity.ports.hosts import Hosts

if TYPE_CHECKING:
    from rparity.oracles.mode import Mode
    from rparity.reports.report import Report


def _mode(given: Namespace) -> "Mode":
    from rparity.oracles.mode import Mode

    return Mode(given.live, given.fuzz, given.seed, given.r_library)


def check(given: Namespace) -> list["Report"]:
    from rparity.commands.check.run import gather
    from rparity.commands.check.summary import summarise
    from rparity_reference.recording import SHIPPED

    evidence = gather(given.names, _mode(given), given.timeout, given.recordings or SHIPPED)
    return [summarise(evidence, given.verbose)]


def verify(given: Namespace) -> list["Report"]:
    with Hosts() as hosts:  # The port's interpreter starts while this one imports the rest.
        return _verify(given, hosts)


def _verify(given: Namespace, hosts: Hosts) -> list["Report"]:
    import dataclasses

    from msgspec.structs import replace

    from rparity.commands.verify import settings
    from rparity.commands.verify.run import run_pairs
    from rparity.oracles.project import project_root
    from rparity_fixtures import CouldNotCheck

    stated: dict[str, Any] = {name: value for name in VERIFY_SETTINGS if (value := getattr(given, name))}
    root, mode = project_root(Path()), _mode(given)
    if not stated.keys() - {"timeout"}:
        pairs, folder = [replace(pair, **stated) for pair in settings.required_pairs(root)], root
    elif given.port and given.against:
        pair = settings.with_acceptances(settings.read_pair(stated, "On the command line"), root)
        pairs, folder = [pair], Path()
    else:
        raise CouldNotCheck(
            "Give both PORT and --against, or no settings at all to check every pair in pyproject.toml."
        )
    reports = run_pairs(pairs, folder, mode, hosts=hosts, report_file=given.output)
    if given.output:
        from rparity.commands.verify.private_report import keep_report_private

        keep_report_private(given.output, reports, pairs, folder, root)
    return [dataclasses.replace(report, verbose=given.verbose) for report in reports]


def diff(given: Namespace) -> list["Report"]:
    from rparity.commands.diff import diff

    return [diff(given.old, given.new)]


def explain(given: Namespace) -> Page:
    from rparity.commands.atlas.explain import explain

    return Page(explain(given.name))


def identify(given: Namespace) -> Page:
    from rparity.commands.identify import identify

    return Page(*identify(given.port, given.call, given.port_options, given.timeout))


def compare(given: Namespace) -> Page:
    from rparity.commands.compare import compare, find
    from rparity.inputs.tables.table import read_table
    from rparity.reports.document import Paragraph

    names = [given.actual, given.predicted]
    table = read_table(given.file, names, numeric=names, sheet=given.sheet, decimal=given.decimal)
    inputs = {"actual": table.groups[""][given.actual], "predicted": table.groups[""][given.predicted]}
    if given.find:
        (title, *blocks), found = find(inputs, given.find, given.metric)
    else:
        (title, *blocks), found = compare(inputs, given.metric), True
    return Page([title, *map(Paragraph, table.notes), *blocks], found)


def capture(given: Namespace) -> list[str]:
    from rparity.commands.capture import capture
    from rparity_fixtures import CouldNotCheck

    summary = capture(given.script, given.function, given.args, given.output, given.r_library, given.timeout)
    if summary.shortfalls:
        if summary.lines:
            print_lines(summary.lines)
        raise CouldNotCheck(" ".join(summary.shortfalls))
    return summary.lines


def record(given: Namespace) -> list[str]:
    from rparity.commands.record import record
    from rparity_reference.recording import SHIPPED

    return record(given.names, given.r_library, given.output or SHIPPED, given.timeout)


def atlas(given: Namespace) -> list[str]:
    from rparity.commands.atlas.site import write_markdown, write_site

    write = write_markdown if given.format == "markdown" else write_site
    return [write(given.folder)]
