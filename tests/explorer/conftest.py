import httpx
import pytest

import semspace


@pytest.fixture(scope="session")
def explorer(lsa):
    with semspace.explore(lsa.path, port=0, browser=False) as running:
        yield running


@pytest.fixture(scope="session")
def client(explorer):
    with httpx.Client(base_url=explorer.url, trust_env=False, timeout=300) as opened:
        yield opened
