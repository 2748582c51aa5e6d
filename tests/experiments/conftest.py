import numpy as np
import pytest

import semspace

KINDS = {
    "words": {"model": "words", "dims": 5},
    "search": {"model": "search", "dims": 5},
    "unreduced": {"reduction": "none"},
    "unreduced words": {"model": "words", "reduction": "none"},
    "stemmed": {"dims": 5, "stem": True, "language": "en", "stop_words": ["the", "a", "of"]},
}


@pytest.fixture(scope="session", params=["lsa", "imported", *KINDS])
def any_space(request, lsa, corpus_file):
    if request.param == "lsa":
        return lsa
    if request.param == "imported":
        return semspace.import_vectors(dict(zip(lsa.words, lsa.vectors, strict=True)))
    return semspace.build(corpus_file, **KINDS[request.param])


@pytest.fixture(scope="session")
def compass(tmp_path_factory):
    """Imported vectors whose cosines can be worked by hand."""
    vectors = {
        "east": [1, 0, 0],
        "north": [0, 1, 0],
        "up": [0, 0, 1],
        "northeast": [0.6, 0.8, 0],
        "west": [-1, 0, 0],
        "null": [0.8, 0.6, 0],
        "na": [0, 0.6, 0.8],
        "true": [0.6, 0, 0.8],
        "café": [0.8, 0, 0.6],
    }
    path = tmp_path_factory.mktemp("compass") / "compass.space"
    semspace.import_vectors({word: np.array(row, np.float32) for word, row in vectors.items()}).save(path)
    return semspace.load(path)
