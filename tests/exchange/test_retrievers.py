"""The real frameworks are slow to import, so these run only with SEMSPACE_RETRIEVERS=1."""

import asyncio
import doctest
import os

import pytest

import semspace

pytestmark = pytest.mark.skipif(not os.environ.get("SEMSPACE_RETRIEVERS"), reason="set SEMSPACE_RETRIEVERS=1")
BOAT = "# Boats\n\nA boat floats.\n\n## Fuel\n\nFill the tank with diesel."


@pytest.fixture
def space(tmp_path):
    rows = [
        {"id": "boat", "year": 2001, "text": BOAT},
        {"id": "car", "year": 2020, "text": "A car has a tank."},
    ]
    return semspace.build(rows, model="search", output=tmp_path / "s.space")


def test_langchain(space, monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    from semspace.exchange import langchain

    retriever = langchain.LangChainRetriever(space=str(space.path), k=2)
    first, _ = retriever.invoke("diesel tank")
    facts = first.metadata
    assert (
        first.page_content == BOAT[facts["start"] : facts["end"]] == "## Fuel\n\nFill the tank with diesel."
    )
    assert (facts["id"], facts["headings"], facts["year"]) == ("boat", "Boats > Fuel", "2001")
    assert asyncio.run(retriever.ainvoke("diesel tank", k=1)) == [first]
    assert (retriever | len).batch(["tank", "", "zzzz"]) == [2, 0, 0]
    space.add({"owl": "An owl hoots."})
    assert retriever.invoke("owl")[0].id == "owl#0"
    choosy = langchain.LangChainRetriever(space=space, where="year>2010", min_relevance=0.3)
    assert [each.id for each in choosy.invoke("car tank")] == ["car#0"]
    assert not choosy.invoke("tank battles of Kursk, 1943")
    with pytest.raises(ValueError, match="top_k"):
        langchain.LangChainRetriever(space=space, top_k=1)
    assert doctest.testmod(langchain, extraglobs={"semspace": semspace}) == (0, 2)


def test_llama_index(space):
    from llama_index.core.tools import RetrieverTool

    from semspace.exchange import llama_index

    retriever = llama_index.LlamaIndexRetriever(space.path, 2)
    first, second = retriever.retrieve("diesel tank")
    assert first.text == BOAT[first.node.start_char_idx : first.node.end_char_idx]
    assert (first.node.ref_doc_id, first.metadata["headings"]) == ("boat", "Boats > Fuel")
    assert 1 > first.score > second.score > 0
    assert asyncio.run(retriever.aretrieve("diesel tank")) == [first, second]
    assert retriever.retrieve("zzzz") == []
    space.add({"owl": "An owl hoots."})
    assert "An owl hoots." in RetrieverTool.from_defaults(retriever)("owl").content
    assert doctest.testmod(llama_index, extraglobs={"semspace": semspace}) == (0, 2)
