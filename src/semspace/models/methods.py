"""A paragraph for a paper's methods section."""

from typing import Any

from ..errors import checks_keywords
from ..spaces.space import Space
from ..spaces.text_rules import TextRule
from ..steps import weighting
from .registry import find_model


@checks_keywords
def methods(space: Space) -> str:
    """Write a paragraph for a paper's methods section.

    Parameters
    ----------
    space
        Any space.

    Returns
    -------
    str
        How the space was made: the corpus counts, every setting, the version and the fingerprint.

    Examples
    --------
    >>> texts = ["The doctor met a nurse.", "A nurse and the doctor.", "The ship sails.", "A ship sails."]
    >>> space = semspace.build(texts, dims=2)
    >>> "Latent Semantic Analysis" in semspace.methods(space)
    True
    """
    model = find_model(space.model)
    sentences = list(model.methods(space))
    if space.dims:
        sentences.append(_comparison(space.text_rule, model.text_weight(space)))
    listed = "; ".join(
        f"{name.replace('_', '-')} = {_value(value)}" for name, value in _settings(space).items()
    )
    if listed:
        sentences.append(f"The settings were: {listed}.")
    source = "corpus" if model.can_build else "vectors"
    sentences.append(f"The fingerprint of the {source} is {space.manifest.get('fingerprint')}.")
    return " ".join(sentences)


def _settings(space: Space) -> dict[str, Any]:
    """Those recorded, with the defaults that a step filled in, and the dimensions that came of them."""
    settings = space.settings
    rule = weighting.WEIGHTINGS.get(settings.get("weighting", ""))
    defaults = (rule and rule.__kwdefaults__) or {}
    settings |= {name: value for name, value in defaults.items() if name not in settings}
    if space.analyser.language:
        settings["language"] = space.analyser.language
    if space.is_sparse:
        settings["dims"] = "all"
    elif settings.get("dims") != "auto" and space.dims:
        settings["dims"] = space.dims
    return settings


def _comparison(rule: TextRule, weight: str | None) -> str:
    summed = "rows of U for" if rule.is_pseudo_document else "vectors of"
    factors = [] if rule.is_linear else ["log(1 + f), for its count f in the text"]
    if weight:
        factors.append(weight)
    terms = "word tokens" if rule.is_linear else "distinct words"
    if factors:
        terms += f", each multiplied by {', and by '.join(factors)}"
    return (
        f"Similarity was the cosine between vectors. A text's vector was the sum of the {summed} its "
        f"{terms}; words outside the vocabulary were left out."
    )


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_value, value)) if isinstance(value, list | tuple) else str(value)
