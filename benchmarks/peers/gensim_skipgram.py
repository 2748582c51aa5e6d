"""Raw text to saved skip-gram vectors, through gensim's faster `corpus_file` mode."""

import os
import sys
import tempfile

from gensim.models import Word2Vec
from texts import paragraphs, tokens

source, output = sys.argv[1:]
with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lines:
    lines.writelines(" ".join(tokens(text)) + "\n" for text in paragraphs(source))
    lines.flush()
    model = Word2Vec(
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
