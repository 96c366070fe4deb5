"""`rparity compare`: what each implementation gives on a user's data, and which gives a published figure."""

from rparity.commands.compare.published import find
from rparity.commands.compare.side_by_side import compare

__all__ = ["compare", "find"]
