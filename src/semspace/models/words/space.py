"""The space that `build --model words` makes."""

from ...spaces.space import Space


class WordSpace(Space):
    """A space whose vectors come from the words near each word."""

    def _truncated(self, dims: int, exponent: float | None) -> Space:
        if not self.settings.get("refine"):
            return super()._truncated(dims, exponent)
        from .truncation import truncated

        return truncated(self, dims, exponent)

    def _word_convention(self) -> str:
        plain = super()._word_convention()
        return (
            f"{plain}, centred and turned towards words spelled alike"
            if self.settings.get("refine")
            else plain
        )
