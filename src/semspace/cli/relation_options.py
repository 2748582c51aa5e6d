"""The options of `semspace build --model relations`."""

from dataclasses import dataclass

from cyclopts import Parameter


@Parameter(name="*", group="--model relations")
@dataclass(frozen=True, kw_only=True)
class RelationOptions:
    """Each is passed to `semspace.build` under its own name, unless it is None."""
