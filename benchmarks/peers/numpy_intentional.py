"""The intentional model's score in plain NumPy, rescored from scratch as the authors' search does."""

from collections import defaultdict
from itertools import product

import numpy as np


class Scorer:
    """Situations are grouped by scene size, so that each rescoring is a few array operations per size."""

    def __init__(self, situations, alpha=7, gamma=0.1, kappa=0.05, vocabulary_size=419):
        self.alpha, self.gamma, self.kappa, self.size = alpha, gamma, kappa, vocabulary_size
        words = np.split(situations.tokens, situations.token_offsets[1:-1])
        scenes = np.split(situations.scenes, situations.scene_offsets[1:-1])
        by_size = defaultdict(list)
        for said, scene in zip(words, scenes, strict=True):
            by_size[len(scene)].append((said, scene))
        self.groups = []
        for size, group in by_size.items():
            lengths = [len(said) for said, _ in group]
            subsets = np.array(list(product([0, 1], repeat=size)))
            self.groups.append(
                (
                    np.concatenate([said for said, _ in group]),
                    np.repeat([scene for _, scene in group], lengths, axis=0),
                    np.cumsum([0, *lengths[:-1]]),
                    (subsets / np.maximum(subsets.sum(axis=1, keepdims=True), 1)).T,
                    np.where(subsets.any(axis=1), 1 - gamma, 1),
                )
            )

    def score(self, linked):
        """`linked` is words × objects."""
        known, names = linked.any(axis=1), linked.sum(axis=0)
        idle = np.where(known, self.kappa, 1) / (self.size - known.sum() * (1 - self.kappa))
        referring = np.where(names > 0, linked / np.maximum(names, 1), idle[:, None])
        score = -self.alpha * names.sum()
        for tokens, scenes, starts, shares, idle_share in self.groups:
            chances = (
                idle[tokens, None] * idle_share + self.gamma * referring[tokens[:, None], scenes] @ shares
            )
            score += np.log(np.multiply.reduceat(chances, starts).mean(axis=1)).sum()
        return score

    def score_by_situation(self, linked):
        """The same, one situation at a time: the direct translation of the formulas."""
        known, names = linked.any(axis=1), linked.sum(axis=0)
        idle = np.where(known, self.kappa, 1) / (self.size - known.sum() * (1 - self.kappa))
        referring = np.where(names > 0, linked / np.maximum(names, 1), idle[:, None])
        score = -self.alpha * names.sum()
        for tokens, scenes, starts, shares, idle_share in self.groups:
            for said, start in zip(np.split(tokens, starts[1:]), starts, strict=True):
                chances = (
                    idle[said, None] * idle_share + self.gamma * referring[said][:, scenes[start]] @ shares
                )
                score += np.log(chances.prod(axis=0).mean())
        return score
