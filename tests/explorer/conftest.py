import httpx
import pytest

import semspace

SCRIPT = "<script>window.harmed=1</script>"
IMAGE = "<img src=x onerror=window.harmed=1>"


@pytest.fixture(scope="session")
def markup():
    return SCRIPT, IMAGE


@pytest.fixture(scope="session")
def explorer(lsa):
    with semspace.explore(lsa.path, port=0, browser=False) as running:
        yield running


@pytest.fixture(scope="session")
def client(explorer):
    with httpx.Client(base_url=explorer.url, trust_env=False, timeout=300) as opened:
        yield opened


@pytest.fixture(scope="session")
def marked_up(records):
    """A space with markup in its ids, metadata, text and words."""
    rows = [
        {
            "id": f"{IMAGE}{row['id']}",
            f"{IMAGE}topic": f"{SCRIPT}{row['topic']}",
            "text": row["text"].lower().replace("doctor", f"doctor {SCRIPT} {IMAGE} $x^$ =1+1"),
        }
        for row in records
    ]
    return semspace.build(rows, dims=5, tokens="given")
