"""What the page needs to know of a space: which views it can have, and words to try."""

from typing import Any

import numpy as np

from ..evidence.periods import usable_columns
from ..evidence.support import abilities
from ..space import Space
from .guards import MOST_BYTES

EXAMPLES = 6


def about(space: Space) -> dict[str, Any]:
    can = space_abilities(space)
    return {
        "name": space.path.resolve().name if space.path else "unsaved space",
        "info": space.info(),
        "can": sorted(can),
        "columns": list(space.corpus.metadata) if space.has_corpus else [],
        "groupings": usable_columns(space) if "change" in can else [],
        "examples": _examples(space) if "neighbors" in can else [],
        "most_bytes": MOST_BYTES,
    }


def space_abilities(space: Space) -> set[str]:
    reading = {"search", "concordance", "document"} if space.has_corpus else set()
    if not len(space):  # a keyword-only index
        return reading
    can = reading | abilities(space) | {"neighbors", "similarity", "score", "coherence"}
    return can | {"relations"} if space.model == "relations" else can


def _examples(space: Space) -> list[str]:
    """Common words that weigh enough in a text to be about something."""
    common = np.arange(min(len(space), 1000))
    common = common[space.lengths[common] > 0]
    weights = space.weights[common] * space.lengths[common]
    words = [space.words[row] for row in common[weights >= np.median(weights)]] if len(common) else []
    words = [word for word in words if word.isalpha() and len(word) > 3] or words
    return words[:: max(1, len(words) // (4 * EXAMPLES))][:EXAMPLES]
