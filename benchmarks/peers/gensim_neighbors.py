"""One question from the shell: load KeyedVectors, memory-mapped, and ask."""

import sys

from gensim.models import KeyedVectors

print(KeyedVectors.load(sys.argv[1], mmap="r").most_similar(sys.argv[2]))
