"""The command line: parse it, run one command, and turn every ending into an exit status."""

import gc
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence

from rparity.commands import handlers
from rparity.commands.arguments import parser
from rparity.commands.output import COULD_NOT_CHECK, Output, print_lines, reason, void_after_misuse

_GIVE_REPORTS = {"check": handlers.check, "verify": handlers.verify, "diff": handlers.diff}
_GIVE_A_PAGE = {"explain": handlers.explain, "identify": handlers.identify, "compare": handlers.compare}
_GIVE_LINES = {"capture": handlers.capture, "record": handlers.record, "atlas": handlers.atlas}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Cases and results live to the end, so few searches find garbage.


def _dispatch(given: Namespace) -> int:
    if given.command in _GIVE_LINES:
        return print_lines(_GIVE_LINES[given.command](given))
    output = Output(given.command, given.format, given.output)
    if given.command in _GIVE_A_PAGE:
        return output.page(lambda: _GIVE_A_PAGE[given.command](given))
    return output.reports(lambda: _GIVE_REPORTS[given.command](given))


def _parse(arguments: Sequence[str]) -> Namespace:
    try:
        return parser().parse_args(arguments)
    except SystemExit as stop:
        if stop.code:
            void_after_misuse(arguments)
        raise


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return 0 for parity, 1 for a mismatch or 2 for could not check."""
    try:
        return int(_dispatch(_parse(arguments)))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    except (Exception, KeyboardInterrupt) as error:
        from rparity.reports.document import printable

        print(f"COULD NOT CHECK: {printable(reason(error))}", file=sys.stderr)
    return COULD_NOT_CHECK


def main() -> None:
    # These clean up as Ctrl-C does, unless the caller has asked to ignore them, as nohup does.
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    # A report that the shell sends to a file must be the UTF-8 that it says it is, on Windows too.
    encoding = None if sys.stdout.isatty() else "utf-8"
    sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = run(sys.argv[1:])
    gc.freeze()  # Python would otherwise search all that is left for cycles as it exits.
    sys.exit(status)
