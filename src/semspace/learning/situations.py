"""Utterances paired with the objects in view: what every word learner reads."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..errors import counted, some
from ..spaces.ranges import gather

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNRECORDED = -1


class Situation(NamedTuple):
    """One utterance and its scene."""

    words: Sequence[str]
    objects: Sequence[str]
    intended: Sequence[int] | None = None
    """The positions in `objects` that the speaker meant, or None where nobody recorded them."""
    session: str = ""
    cues: Mapping[str, Sequence[str]] = MappingProxyType({})
    """For each cue, such as the speaker's gaze, the objects that it picks out."""


@dataclass(frozen=True, repr=False, eq=False)
class Situations:
    """Situations in order, as flat arrays of ids.

    A *position* is one object in one scene. Ids follow first appearance, so no result depends on spelling.
    """

    words: Sequence[str]
    objects: Sequence[str]
    tokens: np.ndarray  # Each token is a word's id.
    token_offsets: np.ndarray
    scenes: np.ndarray  # This holds the object's id at each position.
    scene_offsets: np.ndarray
    intended: np.ndarray  # Each position has 1, 0 or UNRECORDED.
    session_names: Sequence[str]
    sessions: np.ndarray  # This holds the session's id for each situation.
    cue_names: Sequence[str]
    cues: np.ndarray  # Row i says which cues pick out position i.

    @classmethod
    def of(cls, situations: Iterable[Situation]) -> "Situations":
        """Pack situations into arrays. A cue to something outside the scene is dropped."""
        words, objects, session_names = _numbering(), _numbering(), _numbering()
        tokens, scenes, sessions, intended = array("i"), array("i"), array("i"), array("b")
        token_offsets, scene_offsets = array("q", [0]), array("q", [0])
        cued: dict[str, array[int]] = defaultdict(lambda: array("q"))
        for situation in situations:
            first, size = len(scenes), len(situation.objects)
            tokens.extend(map(words.__getitem__, situation.words))
            scenes.extend(map(objects.__getitem__, situation.objects))
            token_offsets.append(len(tokens))
            scene_offsets.append(len(scenes))
            sessions.append(session_names[situation.session])
            intended.extend([UNRECORDED if situation.intended is None else 0] * size)
            for position in situation.intended or ():
                intended[first + position] = 1
            for cue, targets in situation.cues.items():
                if targets:
                    cued[cue].extend([p for p, o in enumerate(situation.objects, first) if o in targets])
        cue_names = [name for name, positions in cued.items() if positions]
        cues = np.zeros((len(scenes), len(cue_names)), bool)
        for column, name in enumerate(cue_names):
            cues[np.asarray(cued[name]), column] = True
        return cls(
            words=list(words),
            objects=list(objects),
            tokens=np.asarray(tokens),
            token_offsets=np.asarray(token_offsets, np.int64),
            scenes=np.asarray(scenes),
            scene_offsets=np.asarray(scene_offsets, np.int64),
            intended=np.asarray(intended),
            session_names=list(session_names),
            sessions=np.asarray(sessions),
            cue_names=cue_names,
            cues=cues,
        )

    def __len__(self) -> int:
        return len(self.sessions)

    def __repr__(self) -> str:
        return f"<{self.summary}>"

    @property
    def summary(self) -> str:
        counts = len(self), len(self.words), len(self.objects)
        sizes = ", ".join(map(counted, counts, ("situation", "word", "object")))
        return f"{sizes}; cues: {some(self.cue_names, 12)}" if self.cue_names else sizes

    def __iter__(self) -> Iterator[Situation]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Situation:
        index = range(len(self))[index]
        scene = slice(*self.scene_offsets[index : index + 2])
        objects = [self.objects[o] for o in self.scenes[scene]]
        intended = self.intended[scene]
        return Situation(
            words=[self.words[w] for w in self.tokens[slice(*self.token_offsets[index : index + 2])]],
            objects=objects,
            intended=None if UNRECORDED in intended else np.flatnonzero(intended).tolist(),
            session=self.session_names[self.sessions[index]],
            cues={
                name: [objects[p] for p in np.flatnonzero(picked)]
                for name, picked in zip(self.cue_names, self.cues[scene].T, strict=True)
            },
        )

    def __add__(self, more: Iterable[Situation]) -> "Situations":
        return Situations.of(chain(self, more))

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of a word-object matrix."""
        return len(self.words), len(self.objects)

    @property
    def learnable(self) -> bool:
        """Whether any word is heard with any object."""
        return bool(np.any((np.diff(self.token_offsets) > 0) & (np.diff(self.scene_offsets) > 0)))

    @cached_property
    def token_situations(self) -> np.ndarray:
        """The situation that holds each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.token_offsets))

    @cached_property
    def position_situations(self) -> np.ndarray:
        """The situation that holds each position."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.scene_offsets))

    @cached_property
    def distinct_words(self) -> tuple[np.ndarray, np.ndarray]:
        """`tokens` and their offsets, without repeats within an utterance."""
        return _distinct(self.tokens, self.token_situations, self.token_offsets)

    @cached_property
    def distinct_objects(self) -> tuple[np.ndarray, np.ndarray]:
        """`scenes` and their offsets, without repeats within a scene."""
        return _distinct(self.scenes, self.position_situations, self.scene_offsets)

    def heard(self) -> "csr_array":
        """Situations × words: how often each word is said."""
        return _incidence(self.tokens, self.token_offsets, len(self.words))

    def seen(self) -> "csr_array":
        """Situations × objects: how often each object is listed."""
        return _incidence(self.scenes, self.scene_offsets, len(self.objects))

    def pairs(self) -> "csr_array":
        """Words × objects: the count of (token, position) pairs within situations."""
        counts = self.heard().T.tocsr() @ self.seen()
        counts.sort_indices()
        return counts

    def take(self, indices: Sequence[int] | np.ndarray) -> "Situations":
        """Those situations, in that order, with only the words and objects that occur in them."""
        part = self.rearranged(np.asarray(indices, np.int64))
        words, tokens = _renumber(self.words, part.tokens)
        objects, scenes = _renumber(self.objects, part.scenes)
        return replace(part, words=words, objects=objects, tokens=tokens, scenes=scenes)

    def rearranged(self, indices: np.ndarray) -> "Situations":
        """Those situations, in that order, with every word and object keeping its id."""
        tokens, token_offsets = gather(self.token_offsets, indices)
        positions, scene_offsets = gather(self.scene_offsets, indices)
        return replace(
            self,
            tokens=self.tokens[tokens],
            token_offsets=token_offsets,
            scenes=self.scenes[positions],
            scene_offsets=scene_offsets,
            intended=self.intended[positions],
            sessions=self.sessions[indices],
            cues=self.cues[positions],
        )

    def without_cues(self) -> "Situations":
        return replace(self, cue_names=[], cues=self.cues[:, :0])

    def without_intentions(self) -> "Situations":
        return replace(self, intended=np.full_like(self.intended, UNRECORDED))


def _numbering() -> dict[str, int]:
    return defaultdict(count().__next__)


def _renumber(names: Sequence[str], ids: np.ndarray) -> tuple[list[str], np.ndarray]:
    distinct, first = np.unique(ids, return_index=True)
    kept = distinct[np.argsort(first)]
    numbers = np.zeros(len(names), np.int32)
    numbers[kept] = np.arange(len(kept))
    return [names[i] for i in kept], numbers[ids]


def _distinct(ids: np.ndarray, owners: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    kept = np.sort(np.unique(owners.astype(np.int64) << 32 | ids, return_index=True)[1])
    return ids[kept], np.searchsorted(kept, offsets)


def _incidence(ids: np.ndarray, offsets: np.ndarray, width: int) -> "csr_array":
    from scipy.sparse import csr_array

    counts = csr_array((np.ones(len(ids), np.int64), ids, offsets), (len(offsets) - 1, width), copy=True)
    counts.sum_duplicates()
    return counts
