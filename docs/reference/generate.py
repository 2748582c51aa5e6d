"""Fills the two reference pages from the source when the site is built. `mkdocs.yml` loads this file."""

import inspect
import json
import re

import griffe
import markdown

import semspace
from semspace.cli import make_app

NAMES = [*semspace.__all__, "SpaceTransformer"]  # `import *` leaves out what needs an extra
PUBLIC = {name: getattr(semspace, name) for name in NAMES if not name.startswith("_")}


class Reference(markdown.Extension):
    def extendMarkdown(self, md: markdown.Markdown) -> None:
        md.preprocessors.register(
            FillMarkers(md), "reference", priority=100
        )  # before code blocks are set aside


class FillMarkers(markdown.preprocessors.Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        sections = {"<!-- commands -->": commands, "<!-- api -->": api}
        return "\n".join(sections[line]() if line in sections else line for line in lines).split("\n")


def commands() -> str:
    """Each command's help. The site has its own title and contents, and a usage line has no prompt."""
    text = make_app().generate_docs().replace("```console", "```text")
    text = text.replace("`, --", "`--")  # an option that has only its negative form
    return text[text.index("\n**") :]


def path_of(value: object) -> str:
    return f"{value.__module__}.{value.__qualname__}"


def public_methods(kind: type) -> list[str]:
    """The methods that are for users, which are those whose docstrings have NumPy sections.

    A public base class lists its own. The attributes for users are named in the class's docstring.
    """
    bases = [base for base in kind.__mro__[1:] if base in PUBLIC.values()]
    return [
        name
        for name, method in inspect.getmembers(kind, inspect.isfunction)
        if not name.startswith("_")
        and method.__module__.startswith("semspace.")
        and "\n---" in (inspect.getdoc(method) or "")
        and not any(hasattr(base, name) for base in bases)
    ]


def api() -> str:
    """An entry for each public name, functions first."""
    entries = []
    for name in sorted(PUBLIC, key=lambda name: (inspect.isclass(PUBLIC[name]), name)):
        value = PUBLIC[name]
        options: dict[str, object] = {"heading": f"semspace.{name}", "toc_label": name}
        if inspect.isclass(value):
            options |= {"members": public_methods(value) or False, "inherited_members": True}
        entries.append(f"::: {path_of(value)}\n    options: {json.dumps(options)}\n")
    return "\n".join(entries)


def annotation(value: object) -> str | None:
    if value is inspect.Parameter.empty:
        return None
    return re.sub(
        r"\b(?:[a-z_]+\.)+", "", value if isinstance(value, str) else inspect.formatannotation(value)
    )


class RuntimeOptions(griffe.Extension):
    """Shows what `help()` does for a function whose options are added on import."""

    def __init__(self) -> None:
        classes = filter(inspect.isclass, PUBLIC.values())
        members = [*PUBLIC.values(), *(member for each in classes for member in vars(each).values())]
        self.functions = {path_of(each): each for each in members if inspect.isfunction(each)}

    def on_function(self, *, func: griffe.Function, **_: object) -> None:
        function = self.functions.get(func.path)
        if function is None or func.docstring is None:
            return
        func.docstring.value = inspect.getdoc(function)
        if signature := vars(function).get("__signature__"):
            func.parameters = griffe.Parameters(*map(parameter, signature.parameters.values()))


def parameter(each: inspect.Parameter) -> griffe.Parameter:
    default = None if each.default is each.empty else getattr(each.default, "__name__", repr(each.default))
    kind = {
        each.POSITIONAL_ONLY: griffe.ParameterKind.positional_only,
        each.POSITIONAL_OR_KEYWORD: griffe.ParameterKind.positional_or_keyword,
        each.VAR_POSITIONAL: griffe.ParameterKind.var_positional,
        each.KEYWORD_ONLY: griffe.ParameterKind.keyword_only,
        each.VAR_KEYWORD: griffe.ParameterKind.var_keyword,
    }[each.kind]
    return griffe.Parameter(each.name, annotation=annotation(each.annotation), kind=kind, default=default)
