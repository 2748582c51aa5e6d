"""`semspace info`."""

from pathlib import Path
from typing import TYPE_CHECKING

import semspace

from ..errors import SemspaceError
from ..tables.display import harmless
from .options import Switch
from .output import Output, say

if TYPE_CHECKING:
    from ..spaces.space import Space
    from ..tables.table import Table


def summary(space: "Space") -> "Table":
    """A row for each fact, and the same facts by name beside the rows."""
    facts = space.info()
    flat = {name: value for name, value in facts.items() if name not in ("settings", "notes")}
    flat |= {name: value for name, value in facts["settings"].items() if name not in flat}
    if space.has_corpus and (columns := list(space.corpus.metadata)):
        flat["metadata_columns"] = facts["metadata_columns"] = columns
    rows = [*flat.items(), *(("note", note) for note in facts["notes"] or ())]
    return semspace.Table(
        {"field": [name for name, _ in rows], "value": [value for _, value in rows]}, **facts
    )


def info(space: Path, /, *, methods: Switch = False, verify: Switch = False, out: Output = Output()) -> None:
    """Say what a space is, how it was made, whether it holds the corpus text, and its metadata columns.

    Parameters
    ----------
    space
        A saved space.
    methods
        Write a paragraph for a paper's methods section. -o then takes a .txt or .md file too.
    verify
        Check every byte against the checksums that were saved. The exit status is 1 if any differs.
    """
    if methods and verify:
        raise SemspaceError("give --methods or --verify, not both")
    opened = semspace.load(space)
    if verify:
        checked = opened.verify()
        out.show(checked if out.json else semspace.Table(checked.columns))
        say(*checked.extras["notes"])
    elif methods:
        paragraph = semspace.methods(opened)
        if out.output and out.output.suffix.lower() in (".txt", ".md") and not out.json:
            from ..tables.targets import replacing

            with replacing(out.output, force=out.force) as draft:
                draft.write_text(harmless(paragraph) + "\n", encoding="utf-8")
            say(f"Wrote the paragraph to {out.output}")
        elif out.json or out.output:
            out.show(semspace.Table({"methods": [paragraph]}))
        else:
            print(harmless(paragraph))
    else:
        table = summary(opened)
        out.show(table if out.json else semspace.Table(table.columns))
