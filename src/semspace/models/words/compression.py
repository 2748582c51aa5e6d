"""How far a space's dimensions compress its vocabulary."""


def compression(dims: int, words: int) -> float:
    """Near 1 for a real vocabulary, and 0 where there are nearly as many dimensions as words.

    Evening out the dimensions helps only if the noise has been cut off: at full rank it makes all words
    equally unlike. So a small vocabulary is refined less, and a tiny one keeps the cosines of its rows.
    """
    return max(0.0, 1 - 3 * dims / words)
