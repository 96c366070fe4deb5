"""The most that one run takes."""

MOST_CASES = 1_000_000
MOST_FUZZ_INPUTS = 1_000_000
