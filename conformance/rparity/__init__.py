"""Prove that a Python implementation of error metrics gives R's answers."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rparity.api import assert_parity, parity_tests, verify
    from rparity.reports.report import Report
    from rparity_fixtures import CouldNotCheck

__all__ = ["CouldNotCheck", "Report", "assert_parity", "parity_tests", "verify"]
_DEFINED_ELSEWHERE = {"CouldNotCheck": "rparity_fixtures", "Report": "rparity.reports.report"}


def __getattr__(name: str) -> Any:
    """Import the API on first use, so that `import rparity` costs nothing."""
    if name in __all__:
        return getattr(importlib.import_module(_DEFINED_ELSEWHERE.get(name, "rparity.api")), name)
    raise AttributeError(f"module 'rparity' has no attribute {name!r}")
