"""Vectors that were made elsewhere. `exchange` reads them."""
