"""The errors and warnings that users can act on. Each message names the place and the remedy."""

import importlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")
_collected: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


class SemspaceError(ValueError):
    """Bad input or an impossible request. The command line prints it as one line."""


class UnknownWordError(SemspaceError, KeyError):
    """A single query named a word that the space lacks."""

    def __init__(self, word: str, suggestions: Sequence[str] = (), reason: str = "is not in this space"):
        super().__init__(word, tuple(suggestions), reason)
        self.word, self.suggestions, self.reason = word, list(suggestions), reason

    def __str__(self) -> str:
        hint = f"; close spellings: {', '.join(self.suggestions)}" if self.suggestions else ""
        return f"{self.word!r} {self.reason}{hint}"


class Outage(SemspaceError):
    """A cluster went away. Like an interruption, it leaves a build's finished stages to resume from."""


class SemspaceWarning(UserWarning):
    """Something that the user should know about a result that is still right."""


class Note(SemspaceWarning):
    """A warning that the space also keeps among its notes."""


def warn(message: str, kind: type[SemspaceWarning] = SemspaceWarning) -> None:
    if (messages := _collected.get()) is not None:
        messages.append(message)
    else:
        warnings.warn(message, kind, stacklevel=3)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather this thread's warnings in a list. `warnings.catch_warnings` would take every thread's."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def missing_extra(extra: str, purpose: str) -> str:
    """The message names the extra's packages too, since someone who installed a wheel has no clone."""
    from importlib.metadata import requires

    marker = f"; extra == '{extra}'"
    packages = [f'"{line.removesuffix(marker)}"' for line in requires("semspace") or () if marker in line]
    return (
        f"{purpose} needs the '{extra}' extra: run pip install {' '.join(packages)}, "
        f'or pip install ".[{extra}]" in a clone of semspace'
    )


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise SemspaceError(missing_extra(extra, purpose)) from error


def choose(what: str, name: str, options: Mapping[str, T]) -> T:
    """The option of that name, or an error that lists them all."""
    if name not in options:
        raise SemspaceError(f"unknown {what} {name!r}; choose from {', '.join(options)}")
    return options[name]


def check_options(function: Callable[..., object], options: Iterable[str], owner: str) -> None:
    """Refuse options that `function` does not take, rather than ignore them."""
    from inspect import Parameter, signature

    taken = signature(function).parameters
    if not any(parameter.kind is Parameter.VAR_KEYWORD for parameter in taken.values()):
        for name in options:
            if name not in taken:
                raise SemspaceError(f"the option --{name.replace('_', '-')} does not apply to {owner}")


def at_least(minimum: float, **settings: float) -> None:
    """Refuse any of the named settings that is below `minimum`."""
    for name, value in settings.items():
        if not value >= minimum:
            raise SemspaceError(f"{name.replace('_', '-')} must be at least {minimum}, not {value}")


def within(low: float, high: float, **settings: float | None) -> None:
    """Refuse any of the named settings that is given and is not from `low` to `high`."""
    for name, value in settings.items():
        if value is not None and not low <= value <= high:
            raise SemspaceError(f"{name.replace('_', '-')} must be from {low} to {high}, not {value}")


def check_dims(dims: int | str | None) -> None:
    """Refuse a number of dimensions that is given and is neither "auto" nor a whole number from 1."""
    if dims is None or dims == "auto":
        return
    if isinstance(dims, float | str):
        raise SemspaceError(f"dims must be a whole number or 'auto', not {dims!r}")
    at_least(1, dims=dims)


def split_commas(*items: str) -> list[str]:
    """The values of a list option, given one after another or with commas between them."""
    return [part.strip() for item in items for part in item.split(",") if part.strip()]


def some(names: Iterable[object], limit: int = 8) -> str:
    """The first few names for a message, with a count of the rest."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + rest
