"""Reports: a verdict with its evidence, as text, JSON, JUnit, Markdown or HTML."""
