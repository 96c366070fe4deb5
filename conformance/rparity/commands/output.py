"""Where a command's result goes, and what is said when there is none."""

import argparse
import contextlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rparity.commands.report_file import ReportFile

if TYPE_CHECKING:
    from rparity.reports.document import Block
    from rparity.reports.report import Report

COULD_NOT_CHECK = 2


class Page(NamedTuple):
    """A result that is no verdict. If nothing was `found`, the command exits 1."""

    blocks: Sequence["Block"]
    found: bool = True


def reason(error: BaseException) -> str:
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


class Output:
    """Standard output, or a file whose earlier report is void from the start."""

    def __init__(self, command: str, format: str, path: Path | None) -> None:
        self._subject, self._format = f"rparity {command}", format
        self._file = ReportFile(path) if path else None
        self._had_report = self._file is not None and self._file.void()

    def _write(self, text: str) -> None:
        if self._file:
            self._file.write(text, self._format)
        else:
            sys.stdout.write(text)
            sys.stdout.flush()

    def _write_reports(self, reports: Sequence["Report"]) -> None:
        from rparity.reports.formats import FORMATS

        self._write(FORMATS[self._format](reports))

    def _failure(self, why: str) -> list["Report"]:
        from rparity.reports.report import Report

        return [Report.could_not_check(self._subject, why)]

    def explain_void(self, why: str) -> None:
        """Put the reason in place of the earlier report, if there was one."""
        if self._had_report:
            self._write_reports(self._failure(why))

    def reports(self, make: Callable[[], Sequence["Report"]]) -> int:
        """Write reports, of which a failure to check is one, and return the exit status."""
        try:
            reports = make()
        except (Exception, KeyboardInterrupt) as error:
            reports = self._failure(reason(error))
        from rparity.reports.formats import overall

        self._write_reports(reports)
        if self._file:
            from rparity.reports import summary, text

            print(text.render([summary.banner(reports)]), end="")
        return overall(reports)

    def page(self, make: Callable[[], Page]) -> int:
        try:
            page = make()
        except (Exception, KeyboardInterrupt) as error:
            self.explain_void(reason(error))
            raise
        from rparity.reports.formats import render_page

        self._write(render_page(page.blocks, self._format))
        return 0 if page.found else 1


def void_after_misuse(arguments: Sequence[str]) -> None:
    """Void the report of a command line that could not be parsed, as far as it can be made out."""
    lenient = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    lenient.add_argument("--output", nargs="?", type=Path)
    lenient.add_argument("--format", nargs="?")
    lenient.add_argument("--args", nargs=argparse.REMAINDER)  # Those of a script, which are not ours.
    given = lenient.parse_known_args(arguments)[0]
    format = given.format if given.format in ("json", "junit", "markdown", "html") else "text"
    with contextlib.suppress(OSError):  # No report is there, and the misuse has been explained.
        Output(arguments[0] if arguments else "", format, given.output).explain_void(
            "The command line was not understood."
        )


def print_lines(lines: Sequence[str]) -> int:
    from rparity.reports.document import printable

    print(printable("\n".join(lines)))
    return 0
