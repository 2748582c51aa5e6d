"""The space that `build --model words` makes."""

from ...spaces.space import Space
from .compression import compression


class WordSpace(Space):
    """A space whose vectors come from the words near each word."""

    def _truncated(self, dims: int, exponent: float | None) -> Space:
        if not self.settings.get("refine"):
            return super()._truncated(dims, exponent)
        from .truncation import truncated

        return truncated(self, dims, exponent)

    def _word_convention(self) -> str:
        plain, steps = super()._word_convention(), refining_steps(self)
        if not self.settings.get("refine"):
            return plain
        if "n-grams" in steps:
            return f"{plain}, centred and turned towards words spelled alike"
        return f"{plain}, centred and moved by {' and '.join(steps)}" if steps else f"{plain}, centred"


def refining_steps(space: Space) -> list[str]:
    """What moved a refined space's vectors after they were centred.

    A space saved by version 0.1.0 has no `coordination` setting, and its `spelling` means shared n-grams.
    """
    settings = space.settings
    if not compression(space.dims, len(space)):
        return []
    spelling = "morphology" if "coordination" in settings else "n-grams"
    strengths = {spelling: settings.get("spelling"), "coordination": settings.get("coordination")}
    return [step for step, strength in strengths.items() if strength]
