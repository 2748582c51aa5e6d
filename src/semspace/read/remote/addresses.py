"""Which inputs are addresses, and the local files that they come to."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..._runtime.progress import Progress
from ...errors import SemspaceError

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


def fetch(address: Address, progress: Progress, max_words: int | str | None = None) -> Fetched:
    """Download what the cache lacks. `max_words` caps a Wikipedia."""
    if address.scheme == "wikipedia":
        from .wikipedia import fetch_wikipedia

        return fetch_wikipedia(address.text.partition(":")[2], max_words, progress)
    if address.scheme == "hf":
        from .hub import fetch_from_hub

        return fetch_from_hub(address.text, progress)
    from .downloads import fetch_url

    return fetch_url(address.text, progress)


def fetch_file(address: Address, progress: Progress) -> str:
    """The path of the one file that an address names."""
    if address.scheme == "wikipedia":
        raise SemspaceError(f"{address.text} is text and not vectors; give it to 'semspace build'")
    if address.scheme == "hf":
        from .hub import fetch_from_hub

        return next(iter(fetch_from_hub(address.text, progress, is_one_file=True).labels))
    return next(iter(fetch(address, progress).labels))
