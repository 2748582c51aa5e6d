"""Options that are declared once, as dataclass fields, for Python, the command line and the docs alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

T = TypeVar("T")


def option(default: T, help: str, *, shell: object = None, flag: str | None = None) -> T:
    """A dataclass field with its description. A subclass can assign a new default and keep the rest.

    `shell` is the type that the command line takes, where Python takes more than can be typed there.
    `flag` is its name there, if that is not the field's.
    """
    return field(default=default, metadata={"help": help, "shell": shell, "flag": flag})


@dataclass(frozen=True)
class Option:
    """One option of a class of settings. `owner` is the class that describes it."""

    name: str
    type: Any
    default: object
    help: str
    shell: Any
    flag: str | None
    owner: Any


def options_of(settings: Any) -> list[Option]:
    """The options of a dataclass, in order."""
    found = []
    for each in fields(settings):
        owner, about = _description(settings, each.name)
        shell = about.get("shell") or each.type
        found.append(
            Option(each.name, each.type, each.default, about.get("help", ""), shell, about.get("flag"), owner)
        )
    return found


def _description(settings: type, name: str) -> tuple[type, Mapping[str, Any]]:
    """The class that first described a field, and what it said."""
    for owner in reversed(settings.__mro__):
        declared = getattr(owner, "__dataclass_fields__", {}).get(name)
        if declared is not None and declared.metadata:
            return owner, declared.metadata
    return settings, {}


def take(settings: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Remove from `options` those that belong to a class of settings, and return them."""
    return {each.name: options.pop(each.name) for each in fields(settings) if each.name in options}
