"""A weighted `Matrix` to dense vectors."""
