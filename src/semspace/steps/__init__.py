"""The steps from a corpus to vectors: terms, counts, weights, reduction and comparison."""
