"""all-MiniLM-L6-v2 (Reimers & Gurevych 2019) through ONNX Runtime: COLLECTION_FOLDER OUT.json.

Writes the seconds that embedding the corpus took, and the top 1,000 documents of each query.
Needs `pip install onnxruntime "tokenizers>=1" huggingface_hub`, and downloads 90 MB once.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Padding, Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256  # the limit that the model is published with
BATCH = 16

session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
settings = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
settings.truncation, settings.padding = Truncation(max_length=MAX_TOKENS), Padding()
tokenizer = settings.compile()


def embed(texts):
    """Unit mean-pooled vectors. Texts of like length share a batch, which saves padding."""
    order = np.argsort([len(text) for text in texts])
    vectors = np.empty((len(texts), 384), np.float32)
    for start in range(0, len(texts), BATCH):
        rows = order[start : start + BATCH]
        encoded = tokenizer.encode_batch([texts[row] for row in rows])
        ids = np.array([item.ids for item in encoded])
        mask = np.array([item.attention_mask for item in encoded])
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        vectors[rows] = (session.run(None, feed)[0] * mask[:, :, None]).sum(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def read(path):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return [row["id"] for row in rows], [row["text"] for row in rows]


folder = Path(sys.argv[1])
ids, texts = read(folder / "corpus.jsonl")
started = time.perf_counter()
documents = embed(texts)
seconds = time.perf_counter() - started
query_ids, queries = read(folder / "queries.jsonl")
run = {
    query: {ids[row]: float(scores[row]) for row in np.argsort(-scores)[:1000]}
    for query, scores in zip(query_ids, embed(queries) @ documents.T, strict=True)
}
Path(sys.argv[2]).write_text(json.dumps({"seconds": seconds, "run": run}))
