"""Keyword and latent search in one index, which can be updated."""
