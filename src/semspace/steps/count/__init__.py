"""A `Corpus` to a `Matrix` of integer counts."""
