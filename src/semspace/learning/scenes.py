"""Reading situations from JSON Lines, tables and CHAT."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import SemspaceError, some, warn
from ..read import files, jsonl
from ..read.cells import cell_text
from ..read.chat import check_speakers, read_chat, speaker_codes
from ..read.column_names import find_column
from ..read.folders import list_files
from ..read.formats import RECORDS
from ..read.rows import is_frame
from ..read.sheets import Sheet, need_column, read_sheet
from ..tables.table import Table
from ..text.tokens import lower, split_tokens
from .labels import ObjectLabels, list_items
from .situations import Situation

UTTERANCE = ("words", "utterance", "utt", "text", "sentence")
OBJECTS = ("objects", "objects.present", "objects present", "objects in view", "scene", "object")
INTENDED = ("intended", "objects.referred", "objects referred", "intention")
SESSION = ("session", "file", "video", "dyad")
_CUE = re.compile(r"cue|eye|gaze|look|hand|hold|touch|point|mouth", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class SceneLayout:
    """The columns, keys or CHAT tiers to read. None looks for the usual names."""

    text: str | None = None
    objects: str | None = None
    intended: str | None = None
    session: str | None = None
    cues: Sequence[str] | None = None
    speakers: str | Sequence[str] | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class _Columns:
    text: str
    objects: str
    intended: str | None
    session: str | None
    cues: list[str]

    @classmethod
    def find(cls, header: Sequence[str], layout: SceneLayout, source: str) -> "_Columns":
        def optional(given: str | None, usual: Sequence[str]) -> str | None:
            place = need_column(header, given, source) if given else find_column(header, usual, source)
            return None if place is None else header[place]

        def needed(given: str | None, usual: Sequence[str], option: str) -> str:
            if (name := optional(given, usual)) is None:
                raise SemspaceError(
                    f"{source} has no {usual[0]!r} among {some(map(repr, header), 20)}; "
                    f"add it, or name its column with {option}"
                )
            return name

        roles = (
            needed(layout.text, UTTERANCE, "--text"),
            needed(layout.objects, OBJECTS, "--objects"),
            optional(layout.intended, INTENDED),
            optional(layout.session, SESSION),
        )
        if layout.cues is None:
            return cls(*roles, [name for name in header if _CUE.search(name) and name not in roles])
        return cls(*roles, [header[need_column(header, name, source)] for name in layout.cues])


def read_scenes(source: Any, layout: SceneLayout) -> Iterator[Situation]:
    """The situations of a file, a folder, a DataFrame, or a list of files, of dicts or of tuples."""
    if is_frame(source) or isinstance(source, Table | Mapping):
        return _from_sheet(read_sheet(source), layout)
    if isinstance(source, str | os.PathLike | files.Upload):
        return _from_files([source], layout)
    items = list(source)
    if all(isinstance(item, str | os.PathLike | files.Upload) for item in items):
        return _from_files(items, layout)
    return _from_records(((n, _as_record(item, n)) for n, item in enumerate(items, 1)), "situation ", layout)


def _as_record(item: Any, number: int) -> Mapping[str, Any]:
    if isinstance(item, Mapping):
        return item
    if isinstance(item, tuple | list) and 2 <= len(item) <= 5:
        return dict(zip(["words", "objects", "intended_positions", "session", "cues"], item, strict=False))
    raise SemspaceError(f"situation {number:,} is not a dict or a (words, objects) pair")


def _from_files(sources: Sequence[files.File], layout: SceneLayout) -> Iterator[Situation]:
    """A folder stands for its files. No session runs on from one file into the next."""
    uploads = [source for source in sources if isinstance(source, files.Upload)]
    paths = [source for source in sources if not isinstance(source, files.Upload)]
    listed: list[files.File] = [*uploads, *(list_files(paths).labels if paths else ())]
    for file in listed:
        name, suffix = files.name_of(file), files.suffix_of(file)
        if suffix == ".cha":
            situations = _from_chat(file, layout)
        elif suffix in RECORDS:
            situations = _from_records(jsonl.records(file, layout.encoding), f"{name}, line ", layout)
        else:
            wanted = [layout.text, layout.objects, *UTTERANCE, *OBJECTS]
            situations = _from_sheet(read_sheet(file, columns=wanted, encoding=layout.encoding), layout)
        if len(listed) == 1:
            yield from situations
        else:
            for each in situations:
                yield each._replace(session=f"{name} {each.session}".rstrip())


def _from_records(
    records: Iterable[tuple[int, Mapping[str, Any]]], place: str, layout: SceneLayout
) -> Iterator[Situation]:
    known: dict[tuple[str, ...], _Columns] = {}
    labels = ObjectLabels()
    for number, record in records:
        keys = tuple(record)
        if keys not in known:
            known[keys] = _Columns.find(keys, layout, f"{place}{number:,}")
        try:
            yield _situation(record, known[keys], labels)
        except SemspaceError as error:
            raise SemspaceError(f"{place}{number:,}: {error}") from None


def _from_sheet(sheet: Sheet, layout: SceneLayout) -> Iterator[Situation]:
    columns = _Columns.find(sheet.header, layout, sheet.name)
    labels = ObjectLabels(sheet.cells[sheet.index(columns.objects)])
    recorded = columns.intended and any(sheet.column(columns.intended))
    used = {columns.text, columns.objects, columns.intended, columns.session, *columns.cues}
    if layout.cues is None:
        _mention_possible_cues(sheet, [name for name in sheet.header if name not in used], columns.objects)
    session = ""
    for row, cells in enumerate(zip(*sheet.cells, strict=True)):
        record: dict[str, Any] = {
            name: cell if isinstance(cell, Iterable) else cell_text(cell)
            for name, cell in zip(sheet.header, cells, strict=True)
        }
        if columns.intended and not recorded:
            record[columns.intended] = None
        try:
            situation = _situation(record, columns, labels)
        except SemspaceError as error:
            raise SemspaceError(f"{sheet.where(row)}: {error}") from None
        session = situation.session or session  # People write a session's name on its first row only.
        yield situation._replace(session=session)


def _mention_possible_cues(sheet: Sheet, names: Sequence[str], objects: str) -> None:
    in_view = {label for cell in sheet.column(objects) for label in re.findall(r"[^\W\d]\w*", cell)}

    def names_objects(name: str) -> bool:
        filled = list(filter(None, sheet.column(name)))
        return 2 * sum(cell in in_view for cell in filled) > len(filled)

    if likely := list(filter(names_objects, names)):
        warn(
            f"{sheet.name}: objects are also named in {some(likely)}; if those are cues, list them in --cues"
        )


def _situation(record: Mapping[str, Any], columns: _Columns, labels: ObjectLabels) -> Situation:
    said = record[columns.text]
    words = list_items(said, columns.text)
    if words is None:
        words = split_tokens(cell_text(said))[1::2]
    objects = labels.of(record[columns.objects], columns.objects)

    intended = None
    if (positions := record.get("intended_positions")) is not None:
        listed = labels.of(positions, "intended_positions")
        if not all(position.isdecimal() and int(position) < len(objects) for position in listed):
            raise SemspaceError("'intended_positions' must list places in 'objects', counted from 0")
        intended = list(map(int, listed))
    elif columns.intended and record[columns.intended] is not None:
        meant = labels.among(objects, record[columns.intended], columns.intended)
        intended = [position for position, thing in enumerate(objects) if thing in meant]

    cues: dict[str, list[str]] = {}
    for name in columns.cues:
        value = record[name]
        if isinstance(value, Mapping):
            cues.update({cue: labels.among(objects, targets, cue) for cue, targets in value.items()})
            continue
        for label in labels.among(objects, value, name):
            cue, target = label.split(":")[:2] if ":" in label and label not in objects else (name, label)
            cues.setdefault(cue, []).append(target)
    session = cell_text(record[columns.session]).strip() if columns.session else ""
    return Situation(words, objects, intended, session, cues)


def _from_chat(file: files.File, layout: SceneLayout) -> Iterator[Situation]:
    """Tiers are the columns. An utterance without the objects tier has an empty scene."""
    name, utterances = files.name_of(file), read_chat(file, encoding=layout.encoding)
    speakers, heard = speaker_codes(layout.speakers), {said.speaker for said in utterances}
    check_speakers(speakers, heard, name)
    tiers = sorted({tier for said in utterances for tier in said.tiers})

    def tier(given: str | None, usual: Sequence[str]) -> str | None:
        wanted = ["%" + given.strip("%:")] if given else usual
        found = next((tier for tier in wanted if tier in tiers), None)
        if given and not found:
            raise SemspaceError(f"{name} has no tier {wanted[0]}; its tiers are {some(tiers, 20) or 'none'}")
        return found

    if (objects := tier(layout.objects, ["%obj", "%xobj"])) is None:
        raise SemspaceError(
            f"{name} has no %obj tier among {some(tiers, 20) or 'no tiers'}; "
            "name the tier that lists the objects in view with --objects"
        )
    cues = filter(_CUE.search, tiers) if layout.cues is None else layout.cues
    intended = tier(layout.intended, ["%ref", "%xref"])
    columns = _Columns("words", objects, intended, None, [str(tier(cue, [])) for cue in cues])
    labels = ObjectLabels([said.tiers.get(objects, "") for said in utterances])
    adults = heard - {"CHI"}
    kept = speakers or adults or heard  # A child who speaks alone is read too.
    for said in utterances:
        if said.speaker in kept:
            record = {**dict.fromkeys(tiers, ""), **said.tiers, "words": list(map(lower, said.words))}
            yield _situation(record, columns, labels)
