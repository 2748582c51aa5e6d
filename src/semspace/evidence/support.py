"""Which kinds of evidence a space can give."""

from contextlib import suppress

from ..errors import SemspaceError
from ..spaces.space import Space
from .periods import usable_columns


def check_resampling(space: Space) -> None:
    """Refuse a space whose build cannot be replayed on resampled documents."""
    from ..steps.weighting import WEIGHTINGS

    if not space.has_corpus:
        raise SemspaceError("intervals need a space's documents, and this has none; build one from the text")
    if space.model not in ("lsa", "words"):
        raise SemspaceError(f"a {space.model} space has no intervals; build with --model lsa or words")
    settings = space.settings
    if settings.get("reduction") != "svd" or settings.get("weighting") not in WEIGHTINGS:
        raise SemspaceError("intervals need a space built with --reduction svd and a named --weighting")
    normalised = settings.get("normalise", settings["weighting"] == "tf-idf")
    if space.model == "words" and (normalised or settings.get("min_weight")):
        raise SemspaceError("intervals need a words space built without --normalise, tf-idf or --min-weight")


def abilities(space: Space) -> set[str]:
    """Of "axis", "concordance", "explain", "interval" and "change". Imported vectors have only the first."""
    able = {"concordance"} if space.has_corpus else set()
    if len(space):
        able |= {"axis", "explain"} if space.has_corpus else {"axis"}
        if usable_columns(space):
            able.add("change")
    with suppress(SemspaceError):
        check_resampling(space)
        able.add("interval")
    return able
