"""bm25s with its English stemmer and stop words, from raw text to a saved index: CORPUS OUT_FOLDER."""

import sys

import bm25s
import Stemmer
from texts import paragraphs

texts = list(paragraphs(sys.argv[1]))
index = bm25s.BM25()
index.index(
    bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False),
    show_progress=False,
)
index.save(sys.argv[2])
