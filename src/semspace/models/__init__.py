"""Each model as a few lines over the public steps."""
