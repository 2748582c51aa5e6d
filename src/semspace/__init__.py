"""Learn what words mean from your own data. The public names are listed in `__init__.pyi`."""

import lazy_loader

# Names load on first use, so that a single query never pays for Numba or SciPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
