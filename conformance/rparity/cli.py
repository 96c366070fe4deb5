"""The command line. Each command imports what it needs, so that none pays for another."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rparity.commands.arguments import VERIFY_SETTINGS, parser

if TYPE_CHECKING:
    from rparity.oracles.mode import Mode
    from rparity.reports.document import Block
    from rparity.reports.report import Report

_COULD_NOT_CHECK = 2


def _reason(error: BaseException) -> str:
    """Say why nothing could be checked. Even a fault of rparity's must not exit 1, which means a mismatch."""
    from rparity_fixtures import CouldNotCheck

    if isinstance(error, CouldNotCheck | OSError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this input."
    import traceback

    return f"This is a fault in rparity; please report it.\n{''.join(traceback.format_exception(error))}"


def _mode(given: argparse.Namespace) -> "Mode":
    from rparity.oracles.mode import Mode

    return Mode(given.live, given.fuzz, given.seed, given.r_library)


def _emit(text: str, output: Path | None) -> None:
    from rparity_fixtures.files import write_atomically

    if output and (output.is_file() or not output.exists()):
        write_atomically(output.resolve(), text)
    elif output:  # Such as /dev/stdout, which must be written to and not replaced.
        output.write_text(text, encoding="utf-8")
    else:
        sys.stdout.write(text)
        sys.stdout.flush()


def _refuse_overwriting_input(given: argparse.Namespace) -> None:
    stated = vars(given)
    code = [(stated.get(name) or "").rpartition(":")[0] for name in ("port", "against")]
    inputs = filter(None, [stated.get("file"), stated.get("data"), *(stated.get("cases") or ()), *code])
    if stated.get("output") and given.output.resolve() in {Path(name).resolve() for name in inputs}:
        raise OSError(f"--output {given.output} is an input of this command. Choose another file.")


def _report(given: argparse.Namespace, make: Callable[[], Sequence["Report"]]) -> int:
    """Write reports. Even a failure to check is written, so that no earlier pass is left standing."""
    from rparity.reports.formats import FORMATS, overall
    from rparity.reports.report import Report

    try:
        reports = make()
    except (Exception, KeyboardInterrupt) as error:
        reports = [Report.could_not_check(f"rparity {given.command}", _reason(error))]
    _emit(FORMATS[given.format](reports), given.output)
    if given.output:
        for report in reports:
            print(str(report).partition("\n")[0])
    return overall(reports)


def _page(given: argparse.Namespace, blocks: Sequence["Block"], found: bool = True) -> int:
    from rparity.reports.formats import render_page

    _emit(render_page(blocks, given.format), given.output)
    return 0 if found else 1


def _lines(lines: Sequence[str]) -> int:
    from rparity.reports.document import printable

    print(printable("\n".join(lines)))
    return 0


def _check(given: argparse.Namespace) -> int:
    from rparity.commands.check.run import gather
    from rparity.commands.check.summary import summarise
    from rparity_reference.recording import SHIPPED

    recordings = given.recordings or SHIPPED
    return _report(
        given,
        lambda: [summarise(gather(given.names, _mode(given), given.timeout, recordings), given.verbose)],
    )


def _record(given: argparse.Namespace) -> int:
    from rparity.commands.record import record
    from rparity_reference.recording import SHIPPED

    return _lines(record(given.names, given.r_library, given.output or SHIPPED, given.timeout))


def _verify(given: argparse.Namespace) -> int:
    from msgspec.structs import replace

    from rparity.commands.verify import settings
    from rparity.commands.verify.run import run_or_explain
    from rparity_fixtures import CouldNotCheck

    stated: dict[str, Any] = {name: value for name in VERIFY_SETTINGS if (value := getattr(given, name))}

    def make() -> list["Report"]:
        root, mode = settings.project_root(Path()), _mode(given)
        if not stated.keys() - {"timeout"}:
            return [
                run_or_explain(replace(pair, **stated), root, mode) for pair in settings.required_pairs(root)
            ]
        if not (given.port and given.against):
            raise CouldNotCheck(
                "Give both PORT and --against, or no settings at all to check every pair in pyproject.toml."
            )
        pair = settings.with_acceptances(settings.read_pair(stated, "On the command line"), root)
        return [run_or_explain(pair, Path(), mode)]

    return _report(given, make)


def _capture(given: argparse.Namespace) -> int:
    from rparity.commands.capture import capture

    return _lines(
        capture(given.script, given.function, given.args, given.output, given.r_library, given.timeout)
    )


def _diff(given: argparse.Namespace) -> int:
    from rparity.commands.diff import diff

    return _report(given, lambda: [diff(given.old, given.new)])


def _explain(given: argparse.Namespace) -> int:
    from rparity.commands.atlas.explain import explain

    return _page(given, explain(given.name))


def _identify(given: argparse.Namespace) -> int:
    from rparity.commands.identify import identify

    return _page(given, *identify(given.port, given.call, given.port_options, given.timeout))


def _compare(given: argparse.Namespace) -> int:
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
    return _page(given, [title, *map(Paragraph, table.notes), *blocks], found)


def _atlas(given: argparse.Namespace) -> int:
    from rparity.commands.atlas.site import write_markdown, write_site

    return _lines([(write_markdown if given.format == "markdown" else write_site)(given.folder)])


_COMMANDS = {
    "check": _check,
    "record": _record,
    "verify": _verify,
    "capture": _capture,
    "diff": _diff,
    "explain": _explain,
    "identify": _identify,
    "compare": _compare,
    "atlas": _atlas,
}


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return 0 for parity, 1 for a mismatch or 2 for could not check."""
    given = parser().parse_args(arguments)
    try:
        _refuse_overwriting_input(given)
        return int(_COMMANDS[given.command](given))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    except (Exception, KeyboardInterrupt) as error:
        from rparity.reports.document import printable

        print(f"COULD NOT CHECK: {printable(_reason(error))}", file=sys.stderr)
    return _COULD_NOT_CHECK


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it cleans up as Ctrl-C does.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(run())
