"""The formulas of `Model`s. Each takes a `Call`, its vectors, and its options by name."""
