"""Learn what words mean from your own data. The public names are listed in `__init__.pyi`."""

import lazy_loader

# Names load on first use, so that a single query never pays for Numba or SciPy.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("SpaceTransformer")  # loading it needs an extra, which `help` and `import *` must not


def __dir__() -> list[str]:
    return __all__
