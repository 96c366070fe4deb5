"""Where cases come from: shipped, read from tables, captured, derived or generated."""
