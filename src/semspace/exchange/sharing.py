"""A space for a paper's supplement: the same scores for words and texts, and none of the corpus."""

from pathlib import Path

from .._runtime import store
from ..errors import SemspaceError
from ..spaces.space import Space
from ..spaces.truncation import words_alone
from ..tables.targets import PathLike

MARK = "exported"  # the manifest's key by which a later export knows that it may replace this one


def export_space(space: Space, path: PathLike, force: bool) -> int:
    """Save the words alone, and return how many. Only an earlier export is replaced, unless forced."""
    target = Path(path)
    if space.path is not None and space.path in (target.resolve(), *target.resolve().parents):
        raise SemspaceError(f"{path} is an input, and is never overwritten; choose another name")
    store.check_target(target)
    if not force and store.is_space(target) and not _is_export(target):
        raise SemspaceError(
            f"{path} is a space that export did not write; choose another name, or give --force to replace it"
        )
    alone = words_alone(space)
    alone.manifest[MARK] = True
    alone.save(target)
    return len(alone)


def _is_export(folder: Path) -> bool:
    manifest, arrays = store.read(folder)
    return bool(manifest.get(MARK)) and "corpus.tokens" not in arrays


def losses(space: Space) -> list[str]:
    """What a file of vectors cannot carry of this space. Without these, texts get other scores."""
    analyser = space.analyser
    lost = {
        "the words' weights in a text": bool((space.weights != 1).any()),
        "the rule for adding up a text": not space.text_rule.is_linear,
        "the words' frequencies": space.frequencies is not None,
        "the other forms that find each word": analyser.stem or analyser.lemmas,
        "the joining of phrases within a longer text": bool(analyser.phrases),
        "the stop words": bool(analyser.stop_words),
    }
    return [name for name, is_lost in lost.items() if is_lost]
