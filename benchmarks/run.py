"""`make bench`: print every table, or those named, such as `textbook.small`. Each runs in a new process."""

import subprocess
import sys
from pathlib import Path

TABLES = [
    *(f"waiting.{name}" for name in ("pairs", "captured")),
    *(f"textbook.{name}" for name in ("large", "gaps_and_ranks", "small", "weighted", "polars_nulls")),
    *(f"textbook.{name}" for name in ("memory", "scoring", "scoring_beside_polars")),
    *(f"r_functions.{name}" for name in ("mirrors", "random_numbers", "resampling", "live")),
    *(f"commands.{name}" for name in ("commands", "load")),
    "capturing.capturing",
    "waiting_profiles.twelve_pairs",
    "profiles.profiles",
]

for name in sys.argv[1:] or TABLES:
    code = f"import {name.partition('.')[0]}; {name}()"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)
