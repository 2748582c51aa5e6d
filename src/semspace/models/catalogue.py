"""Every option of `build`, over all the models, for `help()` and the command line."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter, cleandoc, signature

from ..options import Option, options_of
from .registry import buildable
from .settings import Reading, Resources, Terms


def build_options() -> list[Option]:
    """Each option once. Its description ends with its default, model by model where they differ."""
    models = buildable()
    uses: dict[str, dict[str, Option]] = {}
    for name, model in models.items():
        for group in (Reading, Terms, model.settings, Resources):
            for each in options_of(group):
                uses.setdefault(each.name, {})[name] = each
    merged = [_merged(by_model, len(models)) for by_model in uses.values()]
    return sorted(merged, key=lambda each: each.owner is Resources)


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
    return replace(first, help=" ".join(parts), default=first.default if len(by_default) == 1 else None)


def describe_models() -> str:
    return "; ".join(f"{name} for {model.purpose or 'your own use'}" for name, model in buildable().items())


def spell_out(build: Callable[..., object]) -> None:
    """Put the options in `build`'s signature and docstring, in place of `**options` and `{options}`."""
    options, old = build_options(), signature(build)
    named = [each for each in old.parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
    added = [
        Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default, annotation=each.type)
        for each in options
    ]
    vars(build)["__signature__"] = old.replace(parameters=named + added)
    entries = [f"{each.name}\n{textwrap.indent(textwrap.fill(each.help, 100), '    ')}" for each in options]
    text = cleandoc(build.__doc__ or "").replace("{models}", describe_models())
    build.__doc__ = text.replace("{options}", "\n".join(entries))
