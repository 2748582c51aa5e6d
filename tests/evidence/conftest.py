import numpy as np
import pytest

import semspace


@pytest.fixture(scope="session")
def write_history(topics):
    """Documents on four topics over 200 years. From 1900 "mouse" moves from farming to music, "pulse" stays
    in medicine but becomes five times as common, and "radar" appears in sailing."""

    def write(documents=480, paragraphs=1, seed=0):
        rng, names, rows = np.random.default_rng(seed), list(topics), []

        def paragraph(late):
            topic = names[rng.integers(4)]
            words = [*rng.choice(topics[topic], 12), *rng.choice(["the", "of", "and"], 6)]
            words += ["mouse"] * (topic == ("music" if late else "farming"))
            words += ["pulse"] * (topic == "medicine" and rng.random() < (1 if late else 0.2))
            words += ["radar"] * (topic == "sailing" and late)
            return " ".join(rng.permutation(words)) + "."

        for number in range(documents):
            year = 1800 + 200 * number // documents
            text = "\n\n".join(paragraph(year >= 1900) for _ in range(paragraphs))
            era, coin = "late" if year >= 1900 else "early", str(rng.choice(["heads", "tails"]))
            rows.append({"id": f"d{number}", "year": year, "era": era, "coin": coin, "text": text})
        return rows

    return write


@pytest.fixture(scope="session")
def dated(write_history, tmp_path_factory):
    return semspace.build(write_history(), id="id", output=tmp_path_factory.mktemp("dated") / "dated.space")


@pytest.fixture(scope="session", params=["lsa", "words"])
def each_model(request, dated, write_history):
    return dated if request.param == "lsa" else semspace.build(write_history(), id="id", model="words")


@pytest.fixture(scope="session")
def imported():
    return semspace.import_vectors({"hot": [1, 0], "cold": [-1, 0], "warm": [1, 1], "grey": [0, 1]})
