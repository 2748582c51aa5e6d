"""Raw text to saved skip-gram or fastText vectors, through gensim's faster `corpus_file` mode."""

import os
import sys
import tempfile

from gensim.models import FastText, Word2Vec
from texts import paragraphs, tokens

source, output, kind = sys.argv[1:]
trainer = {"skipgram": Word2Vec, "fasttext": FastText}[kind]
with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lines:
    lines.writelines(" ".join(tokens(text)) + "\n" for text in paragraphs(source))
    lines.flush()
    model = trainer(
        corpus_file=lines.name,
        sg=1,
        vector_size=300,
        window=5,
        min_count=5,
        epochs=5,
        sample=1e-4,
        workers=os.cpu_count(),
    )
model.wv.save(output)
