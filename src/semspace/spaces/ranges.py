"""Picking whole runs of items that offsets delimit."""

import numpy as np


def gather(offsets: np.ndarray, runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the items of those runs, end to end, and the offsets that delimit them."""
    sizes = offsets[runs + 1] - offsets[runs]
    gathered = np.concatenate([[0], np.cumsum(sizes)])
    return np.arange(gathered[-1]) + np.repeat(offsets[runs] - gathered[:-1], sizes), gathered
