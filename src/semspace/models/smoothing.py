"""The settings and steps that every model shares: counts to weights to vectors."""

from dataclasses import dataclass
from typing import Any, Literal

from .._runtime.job import Job
from ..errors import SemspaceError, at_least, check_dims, check_options, choose, within
from ..steps.matrix import Matrix
from ..steps.reduction.dimensions import choose_dims
from ..steps.reduction.reduce import REDUCTIONS, Reduction, reduce
from ..steps.weighting import WEIGHTINGS, Weighting, weight


@dataclass(frozen=True, kw_only=True)
class Smoothing:
    """A model's `Settings` extend these. An option left as None takes its step's own default."""

    dims: int | Literal["auto"] = 300
    min_count: int = 2
    weighting: str | Weighting = "log-entropy"
    normalise: bool | None = None
    min_weight: float = 0
    smoothing: float | None = None
    shift: float | None = None
    discount: bool | None = None
    k1: float | None = None
    b: float | None = None
    reduction: str = "svd"
    exponent: float | None = None
    damp: bool | None = None
    tolerance: float | None = None
    seed: int = 0

    EXPONENT = 0.5  # the model's own, where there is an SVD and none is given

    def __post_init__(self) -> None:
        """Refuse bad settings before any text is read."""
        check_dims(self.dims)
        at_least(1, **self._given("min_count"))
        if self.dims == "auto" and self.reduction in ("none", "random"):
            raise SemspaceError(f"--dims auto does not apply to --reduction {self.reduction}; leave one out")
        at_least(0, min_weight=self.min_weight)
        within(0, 2**32 - 1, seed=self.seed)
        within(-2, 2, exponent=self.exponent)
        within(1e-5, 1, tolerance=self.tolerance)
        within(0, 1, b=self.b)
        if isinstance(self.weighting, str):
            function = choose("weighting", self.weighting, WEIGHTINGS)
            check_options(function, self.weighting_options(), f"the weighting {self.weighting}")
        reduction = choose("reduction", self.reduction, REDUCTIONS)
        check_options(
            reduction, self._given("exponent", "damp", "tolerance"), f"the reduction {self.reduction}"
        )
        if self.reduction == "svd" and self.exponent is None:
            object.__setattr__(self, "exponent", self.EXPONENT)

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def weighting_options(self) -> dict[str, Any]:
        return self._given("smoothing", "shift", "discount", "k1", "b")

    def weigh(self, counts: Matrix, job: Job) -> Matrix:
        options = self.weighting_options()
        return weight(
            counts, self.weighting, normalise=self.normalise, min_weight=self.min_weight, job=job, **options
        )

    def smooth(self, counts: Matrix, job: Job) -> Reduction:
        """Weigh and reduce."""
        weighted, options = self.weigh(counts, job), self._given("exponent", "damp", "tolerance")
        return reduce(
            weighted, self.reduction, dims=self.size(weighted, job), seed=self.seed, job=job, **options
        )

    def size(self, weighted: Matrix, job: Job) -> int:
        """The number of dimensions: the one given, or the one that this matrix calls for."""
        return (
            choose_dims(weighted.cells, self.seed, job, self.exponent) if self.dims == "auto" else self.dims
        )
