"""Limits that both the command line and the Python API enforce."""

MOST_FUZZ_INPUTS = 1_000_000
