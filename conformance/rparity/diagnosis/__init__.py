"""Name the causes of mismatches. A cause is named only if it predicts the outcomes that it is blamed for."""
