"""A command's options, taken from the library's own declarations of them."""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, get_args

from cyclopts import Group, Parameter

from ..options import Option


def add_options(command: Callable[..., object], options: Iterable[Option]) -> None:
    """Give a command these options in place of its `**options`, which then holds those that were typed."""
    old = inspect.signature(command)
    parameters = [each for each in old.parameters.values() if each.kind is not each.VAR_KEYWORD]
    options = list(options)
    groups = {title: Group.create_ordered(title) for title in dict.fromkeys(map(_title, options))}
    parameters += [_parameter(option, groups[_title(option)]) for option in options]
    vars(command)["__signature__"] = old.replace(parameters=parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}


def _title(option: Option) -> str:
    return getattr(option.owner, "TITLE", "Options")


def _parameter(option: Option, group: Group) -> inspect.Parameter:
    flag = option.flag or f"--{option.name.replace('_', '-')}"
    can_be_on_already = bool in (option.shell, *get_args(option.shell)) and option.default is not False
    shown = Parameter(
        name=flag,
        help=option.help,
        group=group,
        negative=f"--no-{flag[2:]}" if can_be_on_already else (),
    )
    annotation = Annotated[option.shell | None, shown]  # type: ignore[name-defined]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
