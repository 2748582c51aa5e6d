"""Options that are declared once, for Python, the command line and the docs alike.

A function declares them in its signature and its NumPy docstring, and a class of settings with `option`.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from inspect import Parameter, cleandoc, signature
from typing import Any, TypeVar, Union

T = TypeVar("T")
_SECTION = r"(?ms)^Parameters\n-+\n(.*?)(?=^\S[^\n]*\n-+$|\Z)"
_ENTRY = r"(?m)^(\S[^:\n]*).*\n((?: +.*\n?|\n)+)"


def option(default: T, help: str, *, shell: object = None, flag: str | None = None) -> T:
    """A dataclass field with its description. A subclass can assign a new default and keep the rest.

    Parameters
    ----------
    default
        Its value where none is given.
    help
        Its description, for `help()` and the command line.
    shell
        The type that the command line takes, where that does not follow from the field's.
    flag
        Its name on the command line, if that is not the field's.

    Returns
    -------
    Field
        To assign to a name in a class of settings.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True, kw_only=True)
    ... class Settings(semspace.Smoothing):
    ...     reach: int = semspace.option(3, "How many words to look ahead.")
    >>> Settings().reach
    3
    """
    return field(default=default, metadata={"help": help, "shell": shell, "flag": flag})


@dataclass(frozen=True)
class Option:
    """One parameter of a function, or one field of a class of settings. `title` heads its group in help."""

    name: str
    type: Any
    default: object
    help: str
    shell: Any = None
    flag: str | None = None
    title: str | None = None
    kind: Any = Parameter.KEYWORD_ONLY


def options_of(owner: Any) -> list[Option]:
    """The options of a function or of a dataclass, in order."""
    if is_dataclass(owner):
        return [_field_option(owner, each.name, each.type, each.default) for each in fields(owner)]
    if spelled := getattr(owner, "__options__", None):
        return list(spelled)
    helps = descriptions(owner)
    return [
        Option(name, each.annotation, each.default, helps.get(name, ""), kind=each.kind)
        for name, each in signature(owner).parameters.items()
        if each.kind is not Parameter.VAR_KEYWORD
    ]


def descriptions(function: object) -> dict[str, str]:
    """What a function's docstring says of each parameter."""
    section = re.search(_SECTION, cleandoc(function.__doc__ or ""))
    entries = re.findall(_ENTRY, section[1]) if section else []
    return {name.strip(" *"): " ".join(text.split()) for names, text in entries for name in names.split(",")}


def _field_option(settings: Any, name: str, annotation: object, default: object) -> Option:
    """The field as the class that first described it has it, with this class's type and default."""
    for owner in reversed(settings.__mro__):
        declared = getattr(owner, "__dataclass_fields__", {}).get(name)
        if declared is not None and declared.metadata:
            return Option(name, annotation, default, title=getattr(owner, "TITLE", None), **declared.metadata)
    return Option(name, annotation, default, "")


def take(owner: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Remove from `options` those that belong to a function or a class of settings, and return them."""
    return {each.name: options.pop(each.name) for each in options_of(owner) if each.name in options}


def merge(models: Mapping[str, Iterable[Option]]) -> list[Option]:
    """Each option of several models once. Its description ends with its defaults and who takes it."""
    uses: dict[str, dict[str, Option]] = {}
    for model, options in models.items():
        for each in options:
            uses.setdefault(each.name, {})[model] = each
    return [_merged(by_model, len(models)) for by_model in uses.values()]


def _merged(by_model: dict[str, Option], models: int) -> Option:
    first = next(iter(by_model.values()))
    by_default: dict[object, list[str]] = {}
    for model, each in by_model.items():
        by_default.setdefault(each.default, []).append(model)
    stated = [
        f"{default} for {', '.join(names)}" if len(by_default) > 1 else str(default)
        for default, names in by_default.items()
        if default is not None and default is not False
    ]
    parts = [first.help]
    if stated:
        parts.append(f"Default: {'; '.join(stated)}.")
    if len(by_model) < models:
        parts.append(f"Models: {', '.join(by_model)}.")
    types = tuple(dict.fromkeys(each.type for each in by_model.values()))
    return replace(
        first,
        type=first.type if len(types) == 1 else Union[types],  # noqa: UP007
        help=" ".join(parts),
        default=first.default if len(by_default) == 1 else None,
    )


def describe(function: Callable[..., object], options: Iterable[Option], **texts: str) -> None:
    """Put these options' descriptions in a docstring, at `{options}`. `texts` fill its other `{names}`."""
    texts["options"] = "\n".join(
        f"{each.name}\n{textwrap.indent(textwrap.fill(each.help, 100), '    ')}" for each in options
    )
    function.__doc__ = cleandoc(function.__doc__ or "")
    for name, text in texts.items():
        function.__doc__ = function.__doc__.replace(f"{{{name}}}", text)
    vars(function)["__signature__"] = signature(function)  # the manual then reads it as `help()` does


def spell_out(function: Callable[..., object], options: list[Option], **texts: str) -> None:
    """Put these options in a function's signature, in place of `**options`, and `describe` them."""
    describe(function, options, **texts)
    every = [*options_of(function), *options]
    parameters = [
        Parameter(each.name, each.kind, default=each.default, annotation=each.type) for each in every
    ]
    vars(function).update(__options__=every, __signature__=signature(function).replace(parameters=parameters))
