"""Read a user's numbers from CSV, TSV, Excel or Parquet."""
