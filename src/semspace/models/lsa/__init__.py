"""Latent Semantic Analysis: words by passages."""
