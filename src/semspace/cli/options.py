"""The arguments and options that several commands share, each named and described once."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

Space = Annotated[Path, Parameter(help="A saved space.")]
Count = Annotated[int, Parameter(name="-n", help="How many to list.")]
Measure = Annotated[
    Literal["cosine", "dot", "euclidean", "jaccard", "jensen-shannon"],
    Parameter(help="The last two need vectors with no negative values."),
]
Encoding = Annotated[str | None, Parameter(help="The input's encoding, if not UTF-8, UTF-16 or cp1252.")]
Plot = Annotated[Path | None, Parameter(help="Also draw the result in this .png, .svg or .pdf file.")]
Seed = Annotated[int, Parameter(help="Another seed gives other random draws.")]
