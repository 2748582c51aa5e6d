"""Word vectors to and from the formats of other programs."""
