"""Every option of `build`, over all the models, for `help()` and the command line."""

from ..options import Option, merge, options_of
from .registry import buildable
from .settings import Reading, Resources, Terms


def build_options() -> list[Option]:
    """Each option once, with the resources last."""
    by_model = {
        name: [each for group in (Reading, Terms, model.settings) for each in options_of(group)]
        for name, model in buildable().items()
    }
    return merge(by_model) + options_of(Resources)


def describe_models() -> str:
    return "; ".join(f"{name} for {model.purpose or 'your own use'}" for name, model in buildable().items())
