"""Subtitles (SRT and WebVTT): what is said, a line for each cue and a paragraph after each pause."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ..errors import SemspaceError
from .prose import MAX_MARKUP, Extraction

PAUSE = 2000  # milliseconds of silence that end a paragraph
PARAGRAPH = 600  # characters after which one ends with its sentence, and at twice that with its cue
_TIME = r"(\d+(?::\d+){1,2}(?:[.,]\d+)?)"  # programs leave out the hours, the zeros or the fraction
_TIMES = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*", re.MULTILINE)
_NOTE = re.compile(r"\n\nNOTE\b(?:.|\n(?!\n))*")
# The name or number of the next cue, which stands before its times.
_NEXT_NAME = re.compile(r"(?:\n[ \t]*\n(?:.+\n|[ \t]*\d+\s*)|\n\d+\n)\Z")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_SPEAKER = re.compile(r"\A\n([^\n:<>]{1,60}): ")
_TAGS = re.compile(r"</?(?:[A-Za-z]|\d+:\d)[^<>]*>|\{\\[^{}]*\}")
_LINE_END = re.compile(r"\n|\\N")
_SENTENCE_ENDS = tuple('.?!…。？！"”')


class _Cue(NamedTuple):
    start: int
    end: int
    voice: str
    text: str


def read_subtitles(source: Extraction) -> None:
    text = source.utf8(source.data(MAX_MARKUP)).decode()
    cues = _written_cues(_NOTE.sub("", text) if source.suffix == ".vtt" else text)
    if not cues and text.strip() and not text.startswith("WEBVTT"):
        raise SemspaceError(f"{source.name} has no subtitles with times; if it is plain text, name it .txt")
    speeches = list(_speeches(_spoken(_with_voices(cues))))
    if source.speakers and any(voice for voice, _ in speeches):
        source.add_speeches(((voice or "unknown", said) for voice, said in speeches), {})
    else:
        source.add((said for _, said in speeches), {})


def _written_cues(text: str) -> list[_Cue]:
    """A cue's text is all that stands between its times and the next cue."""
    parts = _TIMES.split(text + "\n\n")
    return [
        _Cue(_milliseconds(start), _milliseconds(end), "", _NEXT_NAME.sub("", body))
        for start, end, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]


def _milliseconds(time: str) -> int:
    units = reversed(time.replace(",", ".").split(":"))
    return round(1000 * sum(float(unit) * 60**place for place, unit in enumerate(units)))


def _with_voices(cues: list[_Cue]) -> list[_Cue]:
    """Zoom marks no voices, and starts most cues with a name and a colon instead."""
    is_named = 2 * sum(bool(_SPEAKER.match(cue.text)) for cue in cues) > max(len(cues), 2)
    return [cue._replace(text=_SPEAKER.sub(r"<v \1>", cue.text)) for cue in cues] if is_named else cues


def _spoken(cues: list[_Cue]) -> Iterator[_Cue]:
    """Rolling captions show the last line of one cue again as the first of the next. It is said once."""
    last, last_end = "", -1
    is_rolling = any("<c>" in cue.text for cue in cues)
    for cue in cues:
        parts = ["", *_VOICE.split(cue.text)]
        for voice, said in zip(parts[::2], parts[1::2], strict=True):
            plain = html.unescape(_TAGS.sub("", said)).replace("\\h", " ")
            lines = [" ".join(line.split()) for line in _LINE_END.split(plain) if line.strip()]
            if lines and lines[0] == last and cue.start <= last_end and (is_rolling or len(lines) > 1):
                del lines[0]
            if lines:
                last = lines[-1]
                yield cue._replace(voice=html.unescape(voice).strip(), text="\n".join(lines))
        last_end = cue.end


def _speeches(cues: Iterable[_Cue]) -> Iterator[tuple[str, str]]:
    for voice, turn in groupby(cues, lambda cue: cue.voice):
        text, end = "", 0
        for cue in turn:
            is_due = len(text) > PARAGRAPH or (cue.start - end >= PAUSE and text)
            if is_due and (text.endswith(_SENTENCE_ENDS) or len(text) > 2 * PARAGRAPH):
                yield voice, text
                text = ""
            text, end = f"{text}\n{cue.text}".lstrip(), cue.end
        yield voice, text
