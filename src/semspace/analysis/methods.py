"""A paragraph for a paper's methods section."""

from typing import Any

from ..space import Space

MODELS = {
    "lsa": "Latent Semantic Analysis of a word-by-passage matrix (Landauer & Dumais, 1997)",
    "words": "a word-by-context space (Turney & Pantel, 2010)",
    "search": "a search index of BM25 weights",
    "relations": "a word-by-context space with a pair-by-pattern matrix (Turney & Pantel, 2010)",
}
WEIGHTINGS = {
    "raw": "left as raw frequencies",
    "log": "weighted by log(1 + f)",
    "log-entropy": "weighted by log-entropy, log(1 + f) × (1 − H / log N)",
    "inverse-entropy": "weighted by log(1 + f) / H, where H is the word's entropy",
    "ppmi": "weighted by positive pointwise mutual information",
}
REDUCTIONS = {
    "svd": "truncated singular value decomposition",
    "random": "random projection",
    "nmf": "non-negative matrix factorisation",
}
COMPARISON = (
    "Similarity was the cosine between vectors. A text's vector was the sum of the vectors of its words, "
    "each multiplied by log(1 + f) and by the word's weight; words outside the vocabulary were left out."
)


def methods(space: Space) -> str:
    """How the space was made: the corpus counts, every setting, the version and the fingerprint."""
    facts = space.info()
    settings = facts["settings"] or {}
    made = _imported(facts) if space.model == "imported" else _built(space, facts, settings)
    listed = "; ".join(f"{name.replace('_', '-')} = {_value(value)}" for name, value in settings.items())
    sentences = [
        *made,
        COMPARISON * bool(space.dims),
        f"The settings were: {listed}." if listed else "",
        f"The fingerprint of the {'vectors' if space.model == 'imported' else 'corpus'} is "
        f"{facts['fingerprint']}.",
    ]
    return " ".join(filter(None, sentences))


def _imported(facts: dict[str, Any]) -> list[str]:
    return [
        f"Vectors of {facts['dims']:,} dimensions for {facts['words']:,} words were imported into semspace "
        f"{facts['version']}. [Cite their source, and say what text they were trained on.]"
    ]


def _built(space: Space, facts: dict[str, Any], settings: dict[str, Any]) -> list[str]:
    model = MODELS.get(space.model, "a vector space model")
    sentences = [f"The model was {model}, as implemented in semspace {facts['version']}."]
    if "tokens" in facts:
        unit = f" (one {settings['unit']} each)" if settings.get("unit", "document") != "document" else ""
        sentences.append(
            f"The corpus held {facts['tokens']:,} word tokens in {_counted(facts['documents'], 'document')} "
            f"and {_counted(facts['passages'], 'passage')}{unit}. The vocabulary was {facts['words']:,} "
            f"words, after {facts['dropped_words']:,} rare or stop words were dropped."
        )
    sentences.append(_terms(space))
    if "weighting" in settings:
        name = settings["weighting"]
        sentences.append(f"Counts were {WEIGHTINGS.get(name, f'weighted by {name}')}.")
    return [*sentences, _reduction(space, facts, settings), _refinement(settings)]


def _terms(space: Space) -> str:
    analyser = space.analyser
    steps = [
        "taken as given" if analyser.tokens == "given" else "Unicode-normalised and case-folded",
        "marked with their part of speech" * (analyser.tokens == "tagged"),
        "lemmatised" if analyser.lemmas else "stemmed (Snowball)" * analyser.stem,
        "joined where they formed frequent phrases" * bool(analyser.phrases),
    ]
    stops = f"{len(analyser.stop_words):,} stop words were" if analyser.stop_words else "no stop words were"
    return f"Tokens were {', then '.join(filter(None, steps))}, and {stops} removed."


def _reduction(space: Space, facts: dict[str, Any], settings: dict[str, Any]) -> str:
    if not space.dims:
        return ""
    if space.is_sparse:
        return f"The matrix was not reduced, so vectors had {facts['dims']:,} dimensions."
    method = REDUCTIONS.get(settings.get("reduction", "svd" if space.exponent is not None else ""))
    chosen = ", a number chosen by how well each predicted held-out text" * (settings.get("dims") == "auto")
    sentence = (
        f"The matrix was reduced{f' by {method}' if method else ''} to {facts['dims']:,} dimensions{chosen}."
    )
    if space.exponent is None:
        return sentence
    damped = ", with the first singular value lowered to the last" * space.is_damped
    return f"{sentence} Word vectors were U·S^{space.exponent:g}{damped}."


def _refinement(settings: dict[str, Any]) -> str:
    turned = ", turned towards words of like spelling," * bool(settings.get("spelling"))
    return f"They were then centred{turned} and partly whitened." * bool(settings.get("refine"))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_value, value)) if isinstance(value, list | tuple) else str(value)
