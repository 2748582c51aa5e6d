"""Adding and removing documents: all of it that does not depend on the model."""
