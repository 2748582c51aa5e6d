"""Relations between words: how alike A:B and C:D are, and the questions that follow from that."""
