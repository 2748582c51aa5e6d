"""Raw text to a saved LSA space with gensim's LogEntropyModel and LsiModel."""

import sys

from gensim.corpora import Dictionary
from gensim.models import LogEntropyModel, LsiModel
from texts import paragraphs, tokens

source, output = sys.argv[1:]
passages = [tokens(text) for text in paragraphs(source)]
words = Dictionary(passages)
words.filter_extremes(no_below=2, no_above=1, keep_n=None)
counts = [words.doc2bow(passage) for passage in passages]
LsiModel(LogEntropyModel(counts)[counts], 300, words, random_seed=0).save(output)
print(len(words))
