"""The objects that answer questions about words, texts and documents."""
