"""Which inputs are addresses."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

_ADDRESS = re.compile(r"(?:https?://|hf://|wikipedia:)", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    """An input that the user named for download. A string in a list is a text or a path, and never this."""

    text: str

    @property
    def scheme(self) -> str:
        return self.text.partition(":")[0].lower()

    def __repr__(self) -> str:
        """Without the rest, which may hold a password or a signature."""
        return f"Address({self.scheme}:…)"


@dataclass(frozen=True)
class Fetched:
    """Files in the cache, each with its label, and a sentence on their origin that holds no secret."""

    labels: dict[str, str]
    origin: str


def is_address(name: object) -> bool:
    return isinstance(name, str) and bool(_ADDRESS.match(name)) and not os.path.exists(name)


def named_input(name: str) -> Path | Address:
    """An input as it was typed on the command line."""
    return Address(name) if is_address(name) else Path(name)
