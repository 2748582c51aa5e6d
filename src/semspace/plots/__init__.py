"""Figures: each module turns one area's tables into Matplotlib figures. They need the `plots` extra."""
