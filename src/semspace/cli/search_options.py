"""The options of `semspace build --model search`."""

from dataclasses import dataclass

from cyclopts import Parameter


@Parameter(name="*", group="--model search")
@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """Each is passed to `semspace.build` under its own name, unless it is None.

    Parameters
    ----------
    keyword_only
        Build the BM25 part alone, which is faster and smaller.
    """

    keyword_only: bool | None = None
