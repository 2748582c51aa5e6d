"""A paragraph for a paper's methods section."""

from collections.abc import Iterator
from typing import Any

from ..spaces.space import Space
from ..steps import weighting
from .search.indexing import LONGEST
from .words.recipe import FIT_ROWS, compression

Facts = dict[str, Any]
MODELS = {
    "lsa": "Latent Semantic Analysis of a word-by-passage matrix (Landauer & Dumais, 1997)",
    "words": "a word-by-context space (Turney & Pantel, 2010)",
    "search": "a search index over a word-by-passage matrix",
    "relations": "a word-by-context space with a pair-by-pattern matrix (Turney & Pantel, 2010)",
}
WEIGHTINGS = {
    "raw": "left as raw frequencies",
    "binary": "replaced by 1",
    "log": "weighted by log(1 + f)",
    "tf-idf": "weighted by tf-idf, f × log(N / df)",
    "log-entropy": "weighted by log-entropy, log(1 + f) × (1 − H / log N)",
    "inverse-entropy": "weighted by log(1 + f) / H, where H is the word's entropy",
    "bm25": "weighted by BM25",
    "ppmi": "weighted by positive pointwise mutual information",
}
REDUCTIONS = {
    "svd": "truncated singular value decomposition",
    "random": "random projection",
    "nmf": "non-negative matrix factorisation",
}


def methods(space: Space) -> str:
    """How the space was made: the corpus counts, every setting, the version and the fingerprint."""
    facts, settings = space.info(), _settings(space)
    made = _imported(facts) if space.model == "imported" else _built(space, facts, settings)
    listed = "; ".join(f"{name.replace('_', '-')} = {_value(value)}" for name, value in settings.items())
    sentences = [
        *made,
        _comparison(space) if space.dims else "",
        f"The settings were: {listed}." if listed else "",
        f"The fingerprint of the {'vectors' if space.model == 'imported' else 'corpus'} is "
        f"{facts['fingerprint']}.",
    ]
    return " ".join(filter(None, sentences))


def _settings(space: Space) -> Facts:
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


def _imported(facts: Facts) -> Iterator[str]:
    yield (
        f"Vectors of {facts['dims']:,} dimensions for {facts['words']:,} words were imported into semspace "
        f"{facts['version']}. [Cite their source, and say what text they were trained on.]"
    )


def _built(space: Space, facts: Facts, settings: Facts) -> Iterator[str]:
    model = MODELS.get(space.model, "a vector space model")
    yield f"The model was {model}, as implemented in semspace {facts['version']}."
    if "tokens" in facts:
        yield from _corpus(space, facts, settings)
    yield _terms(space)
    if "window" in settings:
        yield _window(settings)
    if space.model == "search" or "weighting" in settings:
        yield _weighting(settings.get("weighting", "bm25"), settings)
    if space.is_sparse:
        yield f"The matrix was not reduced, so vectors had {space.dims:,} dimensions."
    elif space.dims:
        yield from _reduction(space, facts, settings)


def _corpus(space: Space, facts: Facts, settings: Facts) -> Iterator[str]:
    unit, is_search = settings.get("unit", "document"), space.model == "search"
    passages = _counted(facts["passages"], "passage")
    if unit != "document":
        passages += f" (one {unit} each)"
    elif is_search and facts["passages"] > facts["documents"]:
        passages += f" (a document over {LONGEST:,} bytes was cut into several)"
    phrases = ", counting a phrase as one," if space.analyser.phrases else ""
    documents = _counted(facts["documents"], "document")
    yield f"The corpus held {facts['tokens']:,} word tokens{phrases} in {documents} and {passages}."
    if facts.get("added") or facts.get("removed"):
        added = _counted(facts["added"], "document")
        yield f"Since the first build, updates had added {added} and removed {facts['removed']:,}."
    if is_search:
        yield f"The index held {facts['words']:,} distinct words."
    else:
        dropped = "rare or stop" if space.analyser.stop_words else "rare"
        yield (
            f"The vocabulary was {facts['words']:,} distinct words, after {facts['dropped_words']:,} "
            f"{dropped} ones were dropped."
        )


def _terms(space: Space) -> str:
    analyser = space.analyser
    steps = [
        "taken as given" if analyser.tokens == "given" else "Unicode-normalised and case-folded",
        "marked with their part of speech" * (analyser.tokens == "tagged"),
        "lemmatised (simplemma)" if analyser.lemmas else "stemmed (Snowball)" * analyser.stem,
        "joined into phrases where their normalised pointwise mutual information was high"
        * bool(analyser.phrases),
    ]
    stops = f"{len(analyser.stop_words):,} stop words were" if analyser.stop_words else "no stop words were"
    return f"Tokens were {', then '.join(filter(None, steps))}, and {stops} removed."


def _window(settings: Facts) -> str:
    reach = _counted(settings["window"], "token") + ", on average," * bool(settings["subsample"])
    steps = [
        f"Contexts were the words within {reach} on either side in the same {settings['within']}",
        f"with {settings['decay']} decay by distance" * (settings["decay"] != "none"),
        f"kept apart by {settings['order']}" * (settings["order"] != "none"),
        "with frequent words subsampled in expectation" * bool(settings["subsample"]),
        "with a word's repeats in a stretch of text damped" * bool(settings["repeats"]),
    ]
    return f"{', '.join(filter(None, steps))}."


def _weighting(name: str, settings: Facts) -> str:
    steps = [
        f"Counts were {WEIGHTINGS.get(name, f'weighted by the function {name}')}",
        "each column was scaled to unit length" * settings.get("normalise", name == "tf-idf"),
        f"weights under {settings['min_weight']:g} were dropped" if settings.get("min_weight") else "",
    ]
    return f"{'; '.join(filter(None, steps))}."


def _reduction(space: Space, facts: Facts, settings: Facts) -> Iterator[str]:
    matrix, fitted = "The matrix was", len(space)
    if space.model == "search":
        matrix = f"The rows of the {fitted:,} words in {settings['min_count']} or more passages were"
    elif settings.get("refine") and fitted > FIT_ROWS:
        matrix, fitted = f"The rows of the {FIT_ROWS:,} most frequent words were", FIT_ROWS
    method = REDUCTIONS.get(settings.get("reduction", "svd" if space.exponent is not None else ""))
    chosen = ", a number chosen by how well each predicted held-out text" * (settings.get("dims") == "auto")
    yield f"{matrix} reduced{f' by {method}' if method else ''} to {facts['dims']:,} dimensions{chosen}."
    if fitted < len(space):
        yield "The other words were folded in."
    if space.exponent is not None:
        scaled = f"·S^{space.exponent:g}" if space.exponent else ""
        damped = ", with the first singular value lowered to the last" * space.is_damped
        yield f"Word vectors were the rows of U{scaled}{damped}."
    if settings.get("refine"):
        is_turned = bool(settings.get("spelling") and compression(space.dims, len(space)))
        turned = " and turned towards words of like spelling" * is_turned
        yield f"Their directions were then centred on the average text{turned}, and their lengths kept."


def _comparison(space: Space) -> str:
    return (
        "Similarity was the cosine between vectors. A text's vector was the sum of the vectors of its "
        f"distinct words, each multiplied by log(1 + f), for its count f in the text{_text_weight(space)}; "
        "words outside the vocabulary were left out."
    )


def _text_weight(space: Space) -> str:
    """What `Space.weights` holds in each model."""
    if space.model == "imported":
        return ""
    entropy = "its entropy weight over the passages (1 − H / log N)"
    if space.model not in MODELS:
        weight = "the word's weight"
    elif space.model == "search":
        weight = "its BM25 inverse document frequency"
    elif space.is_sparse:
        weight = entropy
    elif space.model == "lsa":
        weight = f"the square of {entropy}"
    else:
        weight = f"the cube of {entropy} times √((tokens − passages + 1) / tokens), from its corpus counts"
    return f", and by {weight}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_value, value)) if isinstance(value, list | tuple) else str(value)
