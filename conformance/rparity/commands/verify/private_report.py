"""A report quotes the user's data, so git may take its file only if it would take the data."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rparity.catalogue import REFERENCES
from rparity.commands.verify.claim import key_of, private_files
from rparity.commands.verify.settings import Pair
from rparity.inputs.privacy import keep_from_git
from rparity.oracles.saved import folders
from rparity.reports.report import Report
from rparity_fixtures import CouldNotCheck


def _has_private_data(pair: Pair, folder: Path, root: Path) -> bool:
    if any(private_files(pair, folder, root).values()):
        return True
    try:
        _, private = folders(root)
        return pair.against not in REFERENCES and (private / key_of(pair, folder, root).file_name).exists()
    except CouldNotCheck:  # Its own report says what is wrong with it.
        return False


def keep_report_private(
    path: Path, reports: Sequence[Report], pairs: Sequence[Pair], folder: Path, root: Path
) -> None:
    is_private = any(result.case.private for report in reports for result in report.results)
    if (is_private or any(_has_private_data(pair, folder, root) for pair in pairs)) and keep_from_git(path):
        print(
            f"{path} can quote data that git ignores, so git now ignores it too (in .git/info/exclude). "
            "To commit it anyway, use git add --force.",
            file=sys.stderr,
        )
