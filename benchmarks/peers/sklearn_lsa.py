"""Raw text to a saved LSA space with TfidfVectorizer and TruncatedSVD."""

import sys

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from texts import paragraphs

source, output = sys.argv[1:]
vectorizer = TfidfVectorizer(dtype=np.float32, min_df=2)
svd = TruncatedSVD(300, random_state=0)
passages = svd.fit_transform(vectorizer.fit_transform(paragraphs(source)))
words = vectorizer.get_feature_names_out()
np.savez(output, passages=passages, vectors=svd.components_, words="\n".join(words))
print(len(words))
