"""From an address to local files. Each kind's libraries are imported only when it is named."""

from ..._runtime.progress import Progress
from ...errors import SemspaceError
from .addresses import Address, Fetched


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
