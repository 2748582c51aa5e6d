"""Measures between vectors, and the nearest rows under them."""
