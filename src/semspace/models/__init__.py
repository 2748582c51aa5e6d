"""Each model in a folder of its own, and `build` and `load`, which serve them all."""
