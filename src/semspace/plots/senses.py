"""The figure for the table of `senses`."""

from typing import TYPE_CHECKING

import numpy as np

from ..errors import counted
from ..tables.table import Table
from .figure import COLORS, new_figure
from .parts import MARKERS, has_many_names, name_periods, periods_of, periods_width, series_rows, short_label

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def senses_plot(table: Table) -> "Figure":
    """Each sense's share of the uses: overall, or by period above its frequency."""
    names = [f"{row.sense}: {', '.join((row.words or '').split(', ')[:3])}" for row in table]
    names = [short_label(name, 44) for name in names]
    title = f"The senses of “{short_label(table.extras['word'])}”"
    if "periods" in table.extras:
        return _by_period(table, names, title)
    figure, axes = new_figure(size=(6.8, 1.4 + 0.4 * len(table)))
    bars = axes.barh(names, 100 * np.asarray(table["share"]), color=COLORS[: len(table)])
    axes.bar_label(bars, fmt="{:.0f}%", padding=3)
    uses = counted(table.extras["occurrences"], "use")
    axes.set(title=title, xlabel=f"share of its {uses} (%)", xlim=(0, 108))
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0)
    return figure


def _by_period(table: Table, names: list[str], title: str) -> "Figure":
    shares, ordered = table.extras["periods"], table.extras["ordered"]
    periods = periods_of(shares["period"], table)
    if has_many_names(periods):
        series = {name: shares[row :: len(table)] for row, name in enumerate(names)}
        figure, axes = series_rows(series, "share", title, "share of its uses, with 95% intervals")
        axes.set_xlim(-0.03, 1.03)
        axes.xaxis.set_major_formatter("{x:.0%}")
        return figure
    size = (periods_width(periods), 5 + 0.12 * len(table))
    figure, (top, bottom) = new_figure(2, size=size, sharex=True, height_ratios=[3, 1])
    places, below = np.arange(len(periods)), np.zeros(len(periods))
    for row, (sense, name) in enumerate(zip(table["sense"], names, strict=True)):
        own, color = np.asarray(shares["sense"]) == sense, COLORS[row]
        share, low, high = (100 * shares[column][own] for column in ("share", "low", "high"))
        # A small shift keeps the intervals from hiding each other.
        beside = places + 0.06 * (row - (len(table) - 1) / 2)
        top.vlines(beside, low, high, color=color, alpha=0.5)
        top.plot(beside, share, MARKERS[row], linestyle="-" if ordered else "", color=color, label=name)
        bottom.bar(places, shares["per_million"][own], bottom=below, color=color, width=0.5)
        below += shares["per_million"][own]
    top.set(title=f"{title}, with 95% intervals", ylabel="share of its uses (%)", ylim=(-3, 103))
    bottom.set_ylabel("uses per\nmillion")
    name_periods(bottom, periods)
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
    return figure
