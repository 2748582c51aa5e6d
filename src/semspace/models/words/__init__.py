"""Word spaces: words by the words near them."""
