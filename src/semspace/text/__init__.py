"""Text to tokens, terms, sentences and passages."""
