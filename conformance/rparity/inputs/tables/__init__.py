"""Read a user's table from text, a workbook, Parquet, Feather or one of R's own files."""
