"""From a PDF's lines to running text: no running heads or page numbers, and paragraphs and headings marked.

A PDF records only where its letters stand, so all of this is inferred from sizes, gaps and repetition.
"""

import re
from collections import Counter, defaultdict
from itertools import chain, pairwise, takewhile
from operator import attrgetter

from .pagination import PAGE_END
from .pdf_columns import Line, in_order
from .prose import heading

LARGER = 1.12  # times the body's size, from which type is a heading's
GAP = 1.3  # times the usual distance between lines, from which they are apart
EDGE_LINES = 3  # the most that a running head or foot has
LONGEST_HEADING = 200  # characters
_ENDS = tuple(".?!:…。？！")
_CLOSERS = "\"'”’»“)]0123456789"  # the digits are a footnote's mark
_BULLETS = tuple("•●▪◦‣\uf0b7")
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"\W{0,3}(?:(?:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W{0,3}", re.I
)


def running_text(pages: list[list[Line]]) -> tuple[list[str], int]:
    """The paragraphs, with a form feed where each page ends, and the page that they start on."""
    sizes = defaultdict[float, int](int)
    for line in chain.from_iterable(pages):
        sizes[line.size] += len(line.text)
    if not sizes:
        return [], 1
    body = max(sizes, key=sizes.__getitem__) or 1
    spacing = _spacing(pages, body)
    pages = list(map(in_order, _without_furniture(pages, body, spacing)))
    numbers = [number for number, page in enumerate(pages, 1) for _ in page]
    lines = [line for page in pages for line in page]
    groups: list[list[int]] = []
    for place, line in enumerate(lines):
        before = lines[place - 1]
        runs_on = line.size == before.size and line.text[0].islower() and before.text[-1].isalpha()
        if place and (runs_on or not _starts_paragraph(lines, place, body, spacing)):
            groups[-1].append(place)
        else:
            groups.append([place])
    large = (group for group in groups if lines[group[0]].size >= LARGER * body)
    titles = [group for group in large if _is_heading([lines[place] for place in group], body)]
    levels = _levels({group[0]: round(lines[group[0]].size) for group in titles})
    turns = [PAGE_END * (after - before) for before, after in pairwise([*numbers, *numbers[-1:]])]
    paragraphs = []
    for group in groups:
        if group[0] in levels:
            title = " ".join(lines[place].text for place in group)
            paragraphs.append(heading(title, levels[group[0]]) + "".join(turns[place] for place in group))
        else:
            paragraphs.append("\n".join([lines[place].text + turns[place] for place in group]))
    return paragraphs, numbers[0] if numbers else 1


def _levels(sizes: dict[int, int]) -> dict[int, int]:
    """Each heading's level from its size. A size used only once makes no level, unless it is largest."""
    counts = Counter(sizes.values())
    steps = [size for size, count in counts.items() if count > 1 or size == max(counts)]
    return {place: 1 + sum(step > size for step in steps) for place, size in sizes.items()}


def _spacing(pages: list[list[Line]], body: float) -> float:
    """The usual distance between two lines of the body: the least that is common, up to double spacing."""
    steps = Counter(round(b.depth - a.depth) for page in pages for a, b in pairwise(page) if b.size == body)
    counts = {step: count for step, count in steps.items() if 0.8 * body <= step <= 2.8 * body}
    return min((step for step in counts if 2 * counts[step] >= max(counts.values())), default=1.2 * body)


def _without_furniture(pages: list[list[Line]], body: float, spacing: float) -> list[list[Line]]:
    """Leave out the lines at a page's edge that are its number, hold its number, or recur on other pages."""
    edges = [_edge_lines(page, body, spacing) for page in pages]
    signs = [{line: _signs(line, number, body) for line in edge} for number, edge in enumerate(edges)]
    counts = Counter(sign for page in signs for sign in set().union(*page.values()))
    enough = 2 if len(pages) <= 5 else 3
    heads = _close_heads(pages, body)
    kept = []
    for page, edge in zip(pages, signs, strict=True):
        furniture = heads.intersection(page) if heads else set()
        for line, found in edge.items():
            repeats = max(counts[sign] for sign in found)
            if line.size >= LARGER * body:  # a heading such as "Exercises" opens many pages, but not most
                is_furniture = repeats >= max(enough, len(pages) / 2)
            else:
                is_furniture = repeats >= enough or bool(_PAGE_NUMBER.fullmatch(line.text))
            if is_furniture:
                furniture.add(line)
        kept.append([line for line in page if line not in furniture] if furniture else page)
    return kept


def _close_heads(pages: list[list[Line]], body: float) -> set[Line]:
    """A running head with no gap under it: the very same top line on most pages, and nowhere else on them."""
    tops = [(min(page, key=attrgetter("depth")), page) for page in pages if len(page) > 1]
    tops = [(top, page) for top, page in tops if top.size < LARGER * body]
    counts = Counter(top.text for top, _ in tops)
    return {
        top
        for top, page in tops
        if counts[top.text] > max(2, len(pages) / 2) and sum(line.text == top.text for line in page) == 1
    }


def _edge_lines(page: list[Line], body: float, spacing: float) -> list[Line]:
    """The top and bottom lines that a gap or small type sets apart, or an outermost bare number."""
    ordered = sorted(page, key=attrgetter("depth"))
    found: list[Line] = []
    for lines in (ordered[: EDGE_LINES + 1], ordered[: -EDGE_LINES - 2 : -1]):
        gaps = [
            count for count, (a, b) in enumerate(pairwise(lines), 1) if abs(a.depth - b.depth) > GAP * spacing
        ]
        small = list(takewhile(lambda line: line.size * LARGER <= body, lines[:EDGE_LINES]))
        found += lines[: gaps[0]] if gaps else small or [line for line in lines[:1] if line.text.isdecimal()]
    if len(set(found)) == len(page):  # a page with so little on it keeps its sentences
        return [line for line in found if not line.text.endswith(_ENDS)]
    return found


def _signs(line: Line, page: int, body: float) -> set[tuple[object, ...]]:
    """What a running head shares with others: its words, or a number that keeps step with the page."""
    if line.size >= LARGER * body:
        return {(round(line.depth / body), line.text)}
    words, height = line.text.split() or [""], round(line.depth / body)
    numbers = [int(word) for word in (words[0], words[-1]) if word.isdecimal() and len(word) < 6]
    return {(height, _NUMBER.sub("", line.text).strip()), *((height, number - page) for number in numbers)}


def _starts_paragraph(lines: list[Line], place: int, body: float, spacing: float) -> bool:
    before, line = lines[place - 1], lines[place]
    step, size = line.depth - before.depth, max(before.size, line.size)
    if abs(step) < 0.5 * size and line.left >= before.right - size:
        return False  # a raised or lowered part of the same line
    is_large = size >= LARGER * body
    if is_large and abs(before.size - line.size) > 0.5:
        return len(before.text) > 1 or before.size < line.size  # one large letter is a paragraph's initial
    is_below = step > 0 and line.left < before.right + size
    is_apart = is_below and step > GAP * spacing * max(size / body, 1)
    is_finished = before.text.rstrip(_CLOSERS).endswith(_ENDS)
    if line.text[0].islower():
        return is_apart and is_finished
    if is_apart or line.text.startswith(_BULLETS):
        return True
    if is_large:
        return not is_below
    after = lines[place + 1] if place + 1 < len(lines) else line
    earlier = lines[place - 2] if place > 1 else before
    width = max(earlier.right - earlier.left, line.right - line.left, after.right - after.left)
    spare = width - (before.right - before.left)
    if not is_finished:
        return spare > before.right - before.left and not before.text.endswith((",", "-"))
    # The next word would have fitted on the line before, or this line is indented.
    word = (line.right - line.left) * (len(line.text.partition(" ")[0]) + 1) / len(line.text)
    indent = line.left - (before if is_below else after).left
    return spare > word + 3 * size or 0.7 * size < indent < 6 * size


def _is_heading(lines: list[Line], body: float) -> bool:
    if min(line.size for line in lines) < LARGER * body:
        return False
    text = "".join(line.text for line in lines)
    return len(text) <= LONGEST_HEADING and sum(map(str.isalpha, text)) > 1
