"""Kernels that run as plain Python until compiling them would be quicker.

Loading Numba takes longer than one search's loops do in Python, so a single search does without it.
"""

import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from .lanes import LEAP

F = TypeVar("F", bound=Callable[..., Any])

MOST_STEPS = 700_000  # Python takes about as long over these turns of a loop as Numba takes to load.


class _Deferred:
    taken = 0  # by all kernels

    def __init__(
        self, function: Callable[..., Any], steps: Callable[..., int] | None, **options: bool
    ) -> None:
        self._function, self._steps, self._options = function, steps, options

    @cached_property
    def _compiled(self) -> Any:
        from .jit import kernel

        # Without fast maths, both ways give the same bits. A way in from Python is slow to compile.
        return kernel(self._function, fastmath=False, no_cpython_wrapper=not self._steps, **self._options)

    @property
    def _numba_type_(self) -> Any:
        """With this, another kernel can call it."""
        return self._compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        if not self._steps:  # Its caller is a kernel that is running as plain Python.
            return self._function(*arguments)
        if "numba" not in sys.modules:
            _Deferred.taken += self._steps(*arguments)
            if _Deferred.taken <= MOST_STEPS:
                return self._function(*arguments)
        return self._compiled(*arguments)


def deferred(steps: Callable[..., Any] | None = None, *, allocates: bool = True) -> Callable[[F], F]:
    """`kernel`, for a function whose loops take about `steps(*arguments)` turns.

    One that only other kernels call needs no `steps`. Give its numbers explicit types, such as np.float64,
    where Python's and Numba's would differ. A user waits for the first search to compile, so do without
    NumPy's functions in it: Numba takes 1.5 s over each kind of sort, and 1 s over `max`.
    """

    def decorate(function: F) -> F:
        return cast(F, _Deferred(function, steps, _nrt=allocates))

    return decorate


def inner(function: F) -> F:
    """A `deferred` kernel that only others call, and that allocates nothing: see `bare_kernel`."""
    return cast(F, _Deferred(function, None, _nrt=False, forceinline=True))


class _Instruction(partial[Any]):
    """One step of a kernel. It is compiled as the function of `simd` that has the name `compiled`."""

    compiled = ""

    @property
    def _numba_type_(self) -> Any:
        from . import simd

        return getattr(simd, self.compiled)._numba_type_


def _instruction(plain: Callable[..., Any], compiled: str) -> Callable[..., Any]:
    instruction = _Instruction(plain)
    instruction.compiled = compiled
    return instruction


# prefetch(array, at) starts that entry on its way into the cache.
prefetch = _instruction(lambda array, at: None, "prefetch_entry")
# count_below(array, at, value) counts those of the `LEAP` entries from `at` on that are below the value.
count_below = _instruction(lambda array, at, value: int((array[at : at + LEAP] < value).sum()), "count_below")
# unsigned(index) spares compiled code the test for a negative index, and plain Python a NumPy number.
unsigned = _instruction(int, "unsigned")
