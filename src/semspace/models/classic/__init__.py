"""Textbook Latent Semantic Analysis, for comparison with published work."""
