"""What every other folder speaks in: cases, results, causes and the one comparison."""
