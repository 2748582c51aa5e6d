"""Learning a lexicon from utterances and the objects in view."""

import inspect
import pkgutil
from collections.abc import Callable, Sequence
from typing import Any

from .._runtime.progress import Progress, silent
from ..errors import SemspaceError, check_options, choose, within
from . import adaptive, incremental, intentional, translation
from .baselines import association, given_column, given_row, mutual_information
from .intentional import IntentionalModel
from .lexicon import Learned, Lexicon
from .planted import generate
from .scenes import Layout, read_scenes
from .situations import UNRECORDED, Situation, Situations

__all__ = [
    "LEARNERS",
    "IntentionalModel",
    "Learned",
    "Lexicon",
    "Situation",
    "Situations",
    "association",
    "generate",
    "learn",
    "read_situations",
]

Learner = Callable[..., Any]
"""Takes `Situations` and keyword options, and returns what `Learned.of` accepts."""

LEARNERS: dict[str, Learner] = {
    "adaptive": adaptive.adaptive,
    "intentional": intentional.intentional,
    "frequency": association("raw"),
    "object-given-word": association(given_row),
    "word-given-object": association(given_column),
    "mutual-information": association(mutual_information),
    "ibm1-object-given-word": translation.object_given_word,
    "ibm1-word-given-object": translation.word_given_object,
    "propose-but-verify": incremental.propose_but_verify,
    "pursuit": incremental.pursuit,
    "fazly": incremental.fazly,
    "kachergis": incremental.kachergis,
}


def read_situations(
    source: Any,
    *,
    text: str | None = None,
    objects: str | None = None,
    intended: str | None = None,
    session: str | None = None,
    cues: Sequence[str] | None = None,
    speakers: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> Situations:
    """Situations from files, a folder, a DataFrame, or a list of dicts or of (words, objects) pairs.

    The options name columns, keys or CHAT tiers where they are not the usual ones; `cues=[]` reads none.
    `speakers` picks the speakers of a CHAT transcript, by default all but CHI.
    """
    layout = Layout(
        text=text,
        objects=objects,
        intended=intended,
        session=session,
        cues=[cues] if isinstance(cues, str) else cues,
        speakers=speakers,
        encoding=encoding,
    )
    if isinstance(source, Situations):
        if layout != Layout():
            raise SemspaceError("these situations are read already; to drop their cues, call .without_cues()")
        return source
    return Situations.of(map(Situation._make, read_scenes(source, layout)))


def learn(
    situations: Any,
    model: str | Learner = "adaptive",
    *,
    threshold: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
    **options: Any,
) -> Lexicon:
    """Learn which words name which objects.

    `situations` is whatever `read_situations` takes. `model` is a name in `LEARNERS`, your own learner, or
    "module:function"; it gets the `options`. With `threshold`, the links are the pairs stronger than that.
    Recorded intentions are hidden from the learner unless `observed_intentions=True` is among the options.
    """
    name, learner = find_learner(model)
    for option in options:
        if name == "adaptive" and not takes(learner, option) and takes(LEARNERS["intentional"], option):
            raise SemspaceError(
                f"the option --{option.replace('_', '-')} does not apply to the adaptive model, "
                "which sets its own parameters; add --model intentional"
            )
    check_options(learner, options, f"the {name} model")
    within(0, 1, threshold=threshold)
    situations = read_situations(situations)
    _check_learnable(situations)
    if not options.get("observed_intentions"):
        shown = situations.without_intentions()
    elif (situations.intended == UNRECORDED).all():
        raise SemspaceError(
            "no situation records its intention; add an 'intended' column, or name it with --intended"
        )
    else:
        shown = situations
    return Lexicon(situations, run(learner, shown, options, seed=seed, progress=progress), name, threshold)


def _check_learnable(situations: Situations) -> None:
    """Refuse situations in which no word is ever heard with an object."""
    if not len(situations):
        raise SemspaceError("there are no situations to learn from; give a file of utterances and objects")
    if not situations.learnable:
        raise SemspaceError(
            f"none of the {len(situations):,} situations has both words and objects; "
            "check the columns, or name them with --text and --objects"
        )


def find_learner(model: str | Learner) -> tuple[str, Learner]:
    """A learner's name, and the learner."""
    if not isinstance(model, str):
        return getattr(model, "__name__", "custom"), model
    if ":" not in model:
        return model, choose("model", model, LEARNERS)
    try:
        return model, pkgutil.resolve_name(model)
    except (ImportError, AttributeError, ValueError) as error:
        raise SemspaceError(
            f"cannot load the learner {model} ({error}); is its folder on PYTHONPATH?"
        ) from None


def takes(learner: Learner, option: str) -> bool:
    return option in inspect.signature(learner).parameters


def run(learner: Learner, situations: Situations, options: dict[str, Any], **if_taken: Any) -> Learned:
    """Call a learner with its options, and with those of the others that it takes."""
    offered = {name: value for name, value in if_taken.items() if takes(learner, name)}
    return Learned.of(learner(situations, **options, **offered), situations)
