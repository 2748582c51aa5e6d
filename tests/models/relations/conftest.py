import numpy as np
import pytest

import semspace

# For each relation: its pairs, the sentences that join them, and sentences for either word alone.
RELATIONS = {
    "works": (
        "mason:stone carpenter:wood potter:clay smith:iron tailor:cloth baker:dough jeweller:gold",
        ["The X shapes the Y.", "The X works with Y.", "The Y is shaped by the X."],
        ["He hired a X for it.", "It is made of Y."],
    ),
    "lives": (
        "bee:hive bird:nest fox:den horse:stable pig:sty dog:kennel rabbit:burrow spider:web",
        ["The X lives in the Y.", "The X sleeps inside a Y.", "A Y shelters the X."],
        ["They fed a wild X.", "We found an empty Y there."],
    ),
    "causes": (
        "virus:fever smoke:cough rain:flood spark:blaze drought:famine stress:ulcer ice:skid noise:headache",
        ["Often X causes Y.", "Often X leads to Y.", "The Y is due to X."],
        ["So much X again.", "A bad Y followed."],
    ),
}
APART = "jeweller:gold"  # both words occur, but never together


@pytest.fixture(scope="session")
def pairs():
    return {name: listed.split() for name, (listed, *_) in RELATIONS.items()}


@pytest.fixture(scope="session")
def sentences(pairs):
    rng, found = np.random.default_rng(0), ["The mason shapes the obsidian."]
    for name, (_, joining, alone) in RELATIONS.items():
        for pair in pairs[name]:
            x, y = pair.split(":")
            for template in alone if pair == APART else joining + alone:
                found += [template.replace("X", x).replace("Y", y)] * rng.integers(5, 9)
    return found


@pytest.fixture(scope="session")
def space(sentences, tmp_path_factory):
    """A saved space of `sentences`; tests must leave it as it is."""
    folder = tmp_path_factory.mktemp("relations")
    return semspace.build(
        sentences, model="relations", dims=12, pattern_dims=12, min_count=5, output=folder / "r.space"
    )
