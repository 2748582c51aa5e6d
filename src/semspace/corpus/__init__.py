"""Documents as arrays of tokens, with their vocabulary and language."""
