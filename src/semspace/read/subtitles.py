"""Subtitles (SRT and WebVTT): what is said, a line for each cue and a paragraph after each pause."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import pysubs2

from ..errors import SemspaceError
from .prose import MAX_MARKUP, Extraction

PAUSE = 2000  # milliseconds of silence that end a paragraph
PARAGRAPH = 600  # characters after which one ends with its sentence, and at twice that with its cue
_CUE = re.compile(r"^.*-->.*\n(?:.+\n?)*", re.MULTILINE)  # pysubs2 would take notes and cues' names for text
_BLANK_LINES = re.compile(r"\n{3,}")  # pysubs2 takes time by the square of their number
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_TAGS = re.compile(r"</?(?:[A-Za-z]|\d+:\d)[^<>]*>|\{\\[^{}]*\}")
_SENTENCE_ENDS = tuple('.?!…。？！"”')


class _Cue(NamedTuple):
    start: int
    end: int
    voice: str
    text: str


def read_subtitles(source: Extraction) -> None:
    text, format = source.utf8(source.data(MAX_MARKUP)).decode(), source.suffix[1:]
    cues = "\n".join(_CUE.findall(text)) if format == "vtt" else _BLANK_LINES.sub("\n\n", text)
    events = pysubs2.SSAFile.from_string(cues, format, keep_html_tags=True)
    if not events and text.strip() and not text.startswith("WEBVTT"):
        raise SemspaceError(f"{source.name} has no subtitles with times; if it is plain text, name it .txt")
    speeches = list(_speeches(_cues(events)))
    if source.speakers and any(voice for voice, _ in speeches):
        source.add_speeches(((voice or "unknown", said) for voice, said in speeches), {})
    else:
        source.add((said for _, said in speeches), {})


def _cues(events: pysubs2.SSAFile) -> Iterator[_Cue]:
    """Rolling captions show the last line of one cue again as the first of the next. It is said once."""
    last, last_end = "", -1
    is_rolling = any("<c>" in event.text for event in events)
    for event in events:
        parts = ["", *_VOICE.split(event.text)]
        for voice, said in zip(parts[::2], parts[1::2], strict=True):
            plain = html.unescape(_TAGS.sub("", said)).replace("\\h", " ")
            lines = [" ".join(line.split()) for line in plain.split("\\N") if line.strip()]
            if lines and lines[0] == last and event.start <= last_end and (is_rolling or len(lines) > 1):
                del lines[0]
            if lines:
                last = lines[-1]
                yield _Cue(event.start, event.end, voice.strip(), "\n".join(lines))
        last_end = event.end


def _speeches(cues: Iterator[_Cue]) -> Iterator[tuple[str, str]]:
    for voice, turn in groupby(cues, lambda cue: cue.voice):
        text, end = "", 0
        for cue in turn:
            is_due = len(text) > PARAGRAPH or (cue.start - end >= PAUSE and text)
            if is_due and (text.endswith(_SENTENCE_ENDS) or len(text) > 2 * PARAGRAPH):
                yield voice, text
                text = ""
            text, end = f"{text}\n{cue.text}".lstrip(), cue.end
        yield voice, text
