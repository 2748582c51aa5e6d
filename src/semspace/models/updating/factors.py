"""The step of a recipe that an update does differently."""

from ..._runtime.job import Job
from ...steps.matrix import Matrix
from ...steps.reduction.reduce import Reduction
from ...steps.reduction.svd import TOLERANCE
from ...steps.reduction.warm import WarmStart, continued
from ..smoothing import Smoothing


def smooth_from(start: WarmStart | None, settings: Smoothing, counts: Matrix, job: Job) -> Reduction:
    """`settings.smooth`, continued from earlier vectors where there are some and they can serve."""
    if start is None or settings.exponent is None:
        return settings.smooth(counts, job)
    # At the usual tolerance a fresh SVD of passages is about as quick, and more exact.
    if counts.by_column and (settings.tolerance or TOLERANCE) >= TOLERANCE:
        return settings.smooth(counts, job)
    weighted, damp = settings.weigh(counts, job), bool(settings.damp)
    reduction = continued(weighted, start, exponent=settings.exponent, damp=damp, seed=settings.seed, job=job)
    return reduction or settings.reduced(weighted, job)
