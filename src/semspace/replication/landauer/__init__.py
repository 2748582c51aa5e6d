"""The parts of `landauer1997`: the paper's model, and a module for each study."""
