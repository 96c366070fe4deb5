"""The most that a data file may hold."""

from rparity_fixtures import CouldNotCheck

LARGEST_FILE = 4 * 2**30
MOST_ROWS = 50_000_000
MOST_GROUPS = 1_000_000


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise CouldNotCheck("it is past the limit of 4 GiB.")


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise CouldNotCheck(f"it has {count:,} rows or more, past the limit of {MOST_ROWS:,}.")


def check_groups(count: int) -> None:
    if count > MOST_GROUPS:
        raise CouldNotCheck(f"it has {count:,} groups or more, past the limit of {MOST_GROUPS:,}.")
