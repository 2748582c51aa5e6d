"""Word vectors to and from the formats of other programs."""

from .exporting import export
from .importing import import_vectors

__all__ = ["export", "import_vectors"]
