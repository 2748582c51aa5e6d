"""Scoring a space on published tests. Every result says how much of the test the space covers."""

from .evaluating import evaluate
from .kinds import WordTest, read_test

__all__ = ["WordTest", "evaluate", "read_test"]
