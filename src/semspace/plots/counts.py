"""Figures for the tables of `frequency`, `collocates`, `keywords` and `clusters`."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import SemspaceError, counted
from ..evidence.discoveries import RATE
from ..tables.table import Table
from .figure import COLORS, new_figure
from .parts import (
    BLUE,
    GREY,
    MARKERS,
    first_rows,
    has_many_names,
    name_periods,
    name_rows,
    name_some_periods,
    numbers_of,
    periods_of,
    periods_width,
    series_rows,
    short_label,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PANELS = 24
MOST_TICKS = 24
MOST_DOTS = 20_000
MOST_NAMED = 20


def _group_column(table: Table) -> str | None:
    return "period" if "by" in table.extras else None


def _parts(table: Table, column: str | None) -> dict[str, Table]:
    """The rows for each value of a column."""
    parts: dict[str, list[dict[str, Any]]] = {}
    for row in table.rows:
        parts.setdefault(row[column] if column else "", []).append(row)
    return {name: Table.from_rows(rows) for name, rows in parts.items()}


def frequency_plot(table: Table) -> "Figure":
    """Each word's rate in its interval. Periods are joined by a line, which one without text breaks."""
    measure = "per million words, with 95% intervals"
    if "by" not in table.extras:
        table = first_rows(table)
        figure, axes = new_figure(size=(6.8, 1.2 + 0.28 * len(table)))
        places = name_rows(axes, [short_label(word) for word in table["word"]], len(table))
        rate, low, high = numbers_of(table, "per_million", "low", "high")
        axes.hlines(places, low, high, color=BLUE)
        axes.plot(rate, places, "o", color=BLUE)
        axes.set(xlabel=measure, xlim=(0, None))
        return figure
    words = _parts(table, "word")
    if len(words) > len(COLORS):
        raise SemspaceError(f"a plot has room for {len(COLORS)} words, not {len(words)}; name fewer")
    periods, is_ordered = periods_of(table["period"], table), table.extras["ordered"]
    is_dense = is_ordered and len(periods) > MOST_TICKS
    # The interval of a group with little text would flatten all the rates, so it may run off the top.
    top = 2.5 * np.max(np.nan_to_num(numbers_of(table, "per_million"))) or np.inf
    if has_many_names(periods):
        series = {short_label(word): Table(own.columns | periods.columns) for word, own in words.items()}
        figure, axes = series_rows(series, "per_million", f"By {short_label(table.extras['by'])}", measure)
        axes.set_xlim(0, min(axes.get_xlim()[1], top))
        return figure
    figure, axes = new_figure(size=(8.4 if is_dense else periods_width(periods), 4.6))
    places = np.arange(len(periods))
    for number, (word, own) in enumerate(words.items()):
        rate, low, high = numbers_of(own, "per_million", "low", "high")
        color, beside = COLORS[number], places + 0.07 * (number - (len(words) - 1) / 2)
        style = {"linestyle": "-" if is_ordered else "", "markersize": 2 if is_dense else 6, "clip_on": False}
        axes.vlines(beside, low, high, color=color, alpha=0.5)
        if len(cut := beside[high > top]):
            axes.scatter(cut, np.full(len(cut), top), marker="^", color=color, alpha=0.5, clip_on=False)
        axes.plot(beside, rate, marker=MARKERS[number], color=color, label=short_label(word), **style)
    keys = list(axes.lines)
    if (is_empty := np.isnan(rate)).any():
        style = {"color": "#eeeeee", "transform": axes.get_xaxis_transform(), "label": "no text", "zorder": 0}
        keys.append(axes.bar(places[is_empty], 1, width=1, **style))
    if is_dense:
        name_some_periods(axes, periods)
    else:
        name_periods(axes, periods)
    axes.set(ylabel=measure, ylim=(0, min(axes.get_ylim()[1], top)))
    figure.legend(
        keys,
        [key.get_label() for key in keys],
        loc="outside upper center",
        ncols=min(len(keys), 4),
        frameon=False,
    )
    return figure


def keywords_plot(table: Table) -> "Figure":
    """A panel for each group, with its words' log ratios in their intervals."""
    return _ratios(table, f"Key words by {short_label(table.extras['by'])}", "in the rest")


def collocates_plot(table: Table) -> "Figure":
    """The collocates' log ratios in their intervals, with a panel for each group."""
    about = table.extras
    title = f"Within {counted(about['window'], 'word')} of “{short_label(about['word'])}”"
    return _ratios(table, title, "elsewhere")


def _ratios(table: Table, title: str, other: str) -> "Figure":
    parts = {name: first_rows(part) for name, part in _parts(table, _group_column(table)).items()}
    if not parts:
        raise SemspaceError("no word was found, so there is nothing to plot")
    if len(parts) > MOST_PANELS:
        raise SemspaceError(
            f"a plot has room for {MOST_PANELS} groups, not {len(parts)}; choose with --groups"
        )
    across = 2 if len(parts) == 4 else min(len(parts), 3)
    down, room = math.ceil(len(parts) / across), max(map(len, parts.values()))
    size = max(6.8, 3.7 * across), 1.3 + down * (0.5 + 0.22 * room)
    figure, panels = new_figure(down, across, size=size, sharex=True, squeeze=False)
    edge = max(np.nanmax(numbers_of(table, "log_ratio", "high")), 1) + 0.5
    for axes, (name, part) in zip(panels.flat, parts.items(), strict=False):
        places = name_rows(axes, [f"{short_label(row.word, 18)} ({row.documents:,})" for row in part], room)
        ratio, low, high, q = numbers_of(part, "log_ratio", "low", "high", "q_value")
        colors = np.where(q <= RATE, BLUE, GREY)
        axes.hlines(places, low, np.nan_to_num(high, nan=edge), colors=colors)
        axes.scatter(ratio, places, c=colors, s=24, zorder=3)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set(
            title=short_label(name), xlim=(max(min(np.nanmin(numbers_of(table, "low")), 0), -4) - 0.3, edge)
        )
        axes.tick_params(labelbottom=True)
    for axes in panels.flat[len(parts) :]:
        axes.set_axis_off()
    figure.suptitle(f"{title} (with documents)")
    chance = "; grey may be chance" if max(table["q_value"]) > RATE else ""
    figure.supxlabel(f"log₂ of the rate over that {other}, with 95% intervals{chance}", fontsize="medium")
    return figure


def clusters_plot(table: Table) -> "Figure":
    """A map of the documents, coloured by cluster, and beside it the same map coloured by their column."""
    column, about = _group_column(table), table.extras
    figure, panels = new_figure(1, 2 if column else 1, size=(12 if column else 7, 7), squeeze=False)
    points, numbers = (
        np.column_stack(numbers_of(table, "x", "y")),
        np.array([each or 0 for each in table["cluster"]]),
    )
    # A random order keeps the last group from hiding the others.
    shown = np.random.default_rng(0).permutation(np.flatnonzero(numbers))[:MOST_DOTS]
    points, numbers = points[shown], numbers[shown]
    names = [f"{row.cluster}: {', '.join((row.words or '').split(', ')[:3])}" for row in about["clusters"]]
    _map(panels[0, 0], points, numbers - 1, names, False)
    panels[0, 0].set_title(f"{len(table):,} documents in {len(names)} clusters")
    for number in np.unique(numbers)[:MOST_NAMED]:
        box = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": GREY, "alpha": 0.9}
        panels[0, 0].text(
            *np.median(points[numbers == number], axis=0), str(number), ha="center", va="center", bbox=box
        )
    if column:
        places = {name: place for place, name in enumerate(about["groups"])}
        groups = np.array([places.get(table[column][row], -1) for row in shown.tolist()])
        _map(panels[0, 1], points, groups, about["groups"], about["ordered"])
        tested = (
            f" (V = {about['cramers_v']:.2f}, p = {about['p_value']:.3f})" if about["p_value"] > 0 else ""
        )
        panels[0, 1].set_title(f"By {short_label(about['by'])}{tested}")
    return figure


def _map(axes: Any, points: np.ndarray, labels: np.ndarray, names: list[str], is_ordered: bool) -> None:
    """Periods run from dark to light. Of many other groups only the largest have a colour."""
    from matplotlib import colormaps
    from matplotlib.colors import to_rgba_array
    from matplotlib.lines import Line2D

    colors = np.repeat(to_rgba_array("#d5d5d5"), len(names) + 1, axis=0)
    if is_ordered:
        named = np.unique(np.linspace(0, len(names) - 1, MOST_NAMED).round().astype(int))
        colors[:-1] = colormaps["viridis"](np.linspace(0, 0.95, len(names)))
    else:
        sizes = np.bincount(labels[labels >= 0], minlength=len(names))
        named = np.sort(np.argsort(-sizes, kind="stable")[: MOST_NAMED - 2])
        more = np.delete(colormaps["tab20"](np.r_[0:20:2, 1:20:2]), [7, 17], axis=0)  # without its greys
        colors[named] = (to_rgba_array(COLORS) if len(named) < len(COLORS) else more)[: len(named)]
    size = float(np.clip(30_000 / len(points), 3, 36))
    axes.scatter(*points.T, s=size, c=colors[labels], linewidths=0, alpha=0.8, rasterized=len(points) > 5000)
    axes.set(xticks=[], yticks=[], xlabel="first principal component", ylabel="second principal component")
    keys = [short_label(names[group], 38) for group in named]
    if (labels < 0).any() or (len(named) < len(names) and not is_ordered):
        named, keys = np.append(named, -1), [*keys, "others"]
    dots = [Line2D([], [], marker="o", linestyle="", color=colors[group]) for group in named]
    axes.legend(
        dots, keys, loc="upper center", bbox_to_anchor=(0.5, -0.06), ncols=2, frameon=False, fontsize="small"
    )
