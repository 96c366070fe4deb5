"""The parts of `RNG`: the stream of words, and what R makes of it."""
