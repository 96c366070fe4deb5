"""Who answers for R: R itself, a recording or a model."""
