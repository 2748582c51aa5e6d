import shutil

import pytest

import semspace


@pytest.fixture(scope="session")
def index(corpus_file, tmp_path_factory):
    """A saved search space of `records`. Tests must leave it as it is."""
    return semspace.build(corpus_file, model="search", output=tmp_path_factory.mktemp("search") / "s.space")


@pytest.fixture
def copy(index, tmp_path):
    """The folder of a copy of `index`, to change."""
    return shutil.copytree(index.path, tmp_path / "copy.space")
