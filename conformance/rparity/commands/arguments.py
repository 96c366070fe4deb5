"""The commands' arguments and help."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rparity.core.limits import MOST_FUZZ_INPUTS

# The arguments of `verify` that are also settings in pyproject.toml.
VERIFY_SETTINGS = (
    "port against data actual predicted by columns sheet decimal cases only skip call r_call "
    "options r_options port_options container timeout accept"
).split()


def _option_value(text: str) -> Any:
    """Read TRUE, 2, 0.5, c(1, 2) or text, as R or Python would write them."""
    text = text.strip()
    if listed := re.fullmatch(r"c\((.*)\)|\[(.*)\]", text):
        return [_option_value(item) for item in (listed[1] or listed[2] or "").split(",") if item.strip()]
    if text.lower() in ("true", "false") or text in ("T", "F"):
        return text[0] in "tT"
    if re.fullmatch(r"[-+]?\d{1,15}L?", text):
        return int(text.rstrip("L"))
    try:
        return float(text)
    except ValueError:
        return text[1:-1] if re.fullmatch(r"""(["']).*\1""", text) else text


def _pairs(read: Callable[[str], Any]) -> type[argparse.Action]:
    class Pairs(argparse.Action):
        def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
            name, equals, value = values.partition("=")
            if not (name and equals):
                parser.error(f"{option_string} takes {self.metavar}, not {values!r}")
            setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | {name.strip(): read(value)})

    return Pairs


class _Tags(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest) or []), *",".join(values).split(",")])


class _Version(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        from importlib.metadata import version  # Too slow to import for every command.

        print(f"rparity {version('rparity')}")
        parser.exit()


def _within(kind: Callable[[str], float], highest: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = kind(text)
        if not 0 < value <= highest:
            raise argparse.ArgumentTypeError(f"must be above 0 and at most {highest:,}")
        return value

    return number


def _timeout(command: argparse.ArgumentParser, help: str) -> None:
    command.add_argument("--timeout", type=_within(float, 1_000_000), metavar="SECONDS", help=help)


def _r(
    command: argparse.ArgumentParser, timeout: str = "the longest that R may be silent (default 60)"
) -> None:
    command.add_argument("--r-library", type=Path, metavar="DIR", help="an R library to search first")
    _timeout(command, timeout)


def _live(command: argparse.ArgumentParser) -> None:
    command.add_argument("--live", action="store_true", help="ask R itself, never a recording")
    command.add_argument(
        "--fuzz",
        type=_within(int, MOST_FUZZ_INPUTS),
        default=0,
        metavar="N",
        help="with --live, also try N generated inputs",
    )
    command.add_argument("--seed", type=int, default=0, help="the seed of --fuzz (default 0)")


def _output(command: argparse.ArgumentParser, *more_formats: str) -> None:
    command.add_argument("--format", choices=("text", *more_formats, "markdown", "html"), default="text")
    command.add_argument("--output", type=Path, metavar="FILE", help="write there, not to standard output")


def _columns(command: argparse.ArgumentParser, required: bool) -> None:
    command.add_argument("--actual", metavar="COL", required=required, help="the column of actual values")
    command.add_argument("--predicted", metavar="COL", required=required, help="the column of predictions")
    command.add_argument("--sheet", metavar="NAME", help="the sheet or data frame, if there are several")
    command.add_argument(
        "--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, if it is ambiguous"
    )


def _port(command: argparse.ArgumentParser, **more: Any) -> None:
    command.add_argument("port", metavar="PORT", help="package.module:function or file.py:function", **more)
    command.add_argument(
        "--call", help="the port's arguments, such as 'predicted, actual' or 'y=actual, f=predicted'"
    )
    command.add_argument(
        "--port-option",
        dest="port_options",
        action=_pairs(_option_value),
        metavar="NAME=VALUE",
        help="an option for the port alone",
    )


def _verify(command: argparse.ArgumentParser) -> None:
    _port(command, nargs="?")
    add, option = command.add_argument, _pairs(_option_value)
    add("--against", metavar="REFERENCE", help="package::function or file.R:function")
    add("--r-call", metavar="CALL", help="like --call, for an R function that is not built in")
    add(
        "--option",
        dest="options",
        action=option,
        metavar="NAME=VALUE",
        help="an option for both sides, such as na.rm=TRUE",
    )
    add(
        "--r-option",
        dest="r_options",
        action=option,
        metavar="NAME=VALUE",
        help="an option for the reference alone",
    )
    add("--data", metavar="FILE", help="your own cases: CSV, Excel, Parquet, Feather, .rds or .RData")
    _columns(command, required=False)
    add("--by", metavar="COL", help="make a case of each group")
    add(
        "--column",
        dest="columns",
        action=_pairs(str),
        metavar="ARG=COL",
        help="a column for any other argument, or * for the whole table",
    )
    add(
        "--container",
        choices=("arrays", "series", "lists", "numbers", "polars"),
        help="what the port's vectors come in (default: as annotated, else the first that it accepts)",
    )
    add("--cases", action="append", metavar="FILE", help="a fixture file of your own")
    add("--only", action=_Tags, nargs="+", metavar="TAG", help="narrow the claim to fixtures with these tags")
    add("--skip", action=_Tags, nargs="+", metavar="TAG", help="leave out fixtures with these tags")
    add("--accept", action=_pairs(str), metavar="CAUSE=REASON", help="accept an intended difference")
    add("--verbose", action="store_true", help="also show the pairs that pass, and your numbers that agree")
    _live(command)
    _r(command, "the longest that one call may take (default 10 for the port, 60 for R)")
    _output(command, "json", "junit")


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="rparity",
        description="Prove that a Python implementation of error metrics gives R's answers.",
        epilog="Every command exits 0 for parity, 1 for a mismatch and 2 for could not check.",
    )
    root.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )

    check = command("check", "check errmetrics against R")
    check.add_argument("names", nargs="*", metavar="NAME", help="packages or references (default: all)")
    check.add_argument(
        "--recordings", type=Path, metavar="DIR", help="recordings to use in place of the shipped ones"
    )
    check.add_argument("--verbose", action="store_true", help="show every function, difference and example")
    _live(check)
    _r(check)
    _output(check, "json", "junit")

    _verify(command("verify", "check your own port, or every pair in pyproject.toml"))

    capture = command("capture", "turn the calls that an R script makes into cases")
    capture.add_argument("script", type=Path)
    capture.add_argument("--function", action="extend", nargs="+", required=True, metavar="NAME")
    capture.add_argument(
        "--output", type=Path, metavar="DIR", help="keep the cases there, where git sees them"
    )
    capture.add_argument(
        "--args", nargs=argparse.REMAINDER, default=[], help="the script's own arguments; put it last"
    )
    _r(capture, "the longest that the script may run (default: no limit)")

    record = command("record", "write the built-in recordings from live R")
    record.add_argument(
        "names", nargs="*", metavar="NAME", help="packages or references (default: all installed)"
    )
    record.add_argument(
        "--output", type=Path, metavar="DIR", help="write there, not over the shipped recordings"
    )
    _r(record)

    diff = command("diff", "show what moved between two versions or sets of recordings")
    for side in ("old", "new"):
        diff.add_argument(
            side, metavar=side.upper(), help="package, package@version, or a path to recordings"
        )
    _output(diff, "json", "junit")

    explain = command("explain", "describe a metric, a function or a difference")
    explain.add_argument("name", nargs="?", metavar="NAME", help="(default: list them)")
    _output(explain)

    identify = command("identify", "say which metric and conventions a Python function follows")
    _port(identify)
    _timeout(identify, "the longest that one call may take (default 10)")
    _output(identify)

    compare = command("compare", "show what each implementation gives on your data")
    compare.add_argument("file", type=Path, metavar="FILE", help="CSV, Excel, Parquet, Feather or R data")
    _columns(compare, required=True)
    compare.add_argument("--metric", metavar="NAME", help="one metric, such as mape")
    compare.add_argument(
        "--find", metavar="FIGURE", help="say which definitions give this figure, to its digits"
    )
    _output(compare)

    atlas = command("atlas", "write the atlas of metric definitions")
    atlas.add_argument("folder", type=Path, metavar="DIR")
    atlas.add_argument("--format", choices=("html", "markdown"), default="html")
    return root
