"""A space as a scikit-learn transformer."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from .._runtime.job import Job
from ..errors import SemspaceError, require
from ..models.build import build
from ..models.lsa.recipe import LsaSettings
from ..read.cells import cell_text
from ..spaces.space import Space
from ..spaces.truncation import words_alone
from ..steps.matrix import Matrix
from ..steps.sparse import Sparse
from ..steps.weighting import matrix_margins, text_weights
from ..text.labels import Labels

if not TYPE_CHECKING:
    require("sklearn", "sklearn", "SpaceTransformer")

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted, validate_data


class SpaceTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Texts to vectors, through a space that `fit` builds from them.

    X is texts, token lists, a column of texts, or a documents x terms matrix of counts. A text's vector is
    the weighted sum of its words', scaled to length 1 if `normalize`, and all zeros if no word is known.
    Counts always take the `lsa` model, and keep every column.

    Parameters
    ----------
    dims, model, seed
        As for `semspace.build`.
    weighting, exponent, min_count
        The same; None leaves the model's default.
    options
        A dict of any other options of `build`, such as {"stem": True}.

    Attributes
    ----------
    space_
        The `Space`, after fitting on texts. It holds their words and none of the texts.
    components_
        dims x words: the word vectors.
    """

    space_: Space | None

    def __init__(
        self,
        dims: int = 300,
        *,
        model: str = "lsa",
        weighting: str | None = None,
        exponent: float | None = None,
        min_count: int | None = None,
        normalize: bool = True,
        seed: int = 0,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.dims = dims
        self.model = model
        self.weighting = weighting
        self.exponent = exponent
        self.min_count = min_count
        self.normalize = normalize
        self.seed = seed
        self.options = options

    def fit(self, X: Any, y: Any = None) -> Self:
        """Build the space. `y` is not used."""
        names = ("dims", "weighting", "exponent", "min_count", "seed")
        settings = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        settings |= self.options or {}
        if (texts := _texts(X)) is not None:
            settings.setdefault("unit", "document")
            space = words_alone(build(dict(enumerate(texts)), model=self.model, **settings))
            self.space_, self.components_, self.weights_ = space, space.vectors.T, space.weights
            return self
        if self.model != "lsa":
            raise SemspaceError(f"the {self.model} model needs the words in order; give it texts, not counts")
        cells = self._counts(X, reset=True)
        counts = Matrix(Sparse.from_scipy(cells), Labels(map(str, range(cells.shape[1]))), by_column=True)
        vectors = LsaSettings(**settings).smooth(counts, Job()).vectors
        self.space_ = None
        self.weights_ = text_weights(matrix_margins(counts, Job())[0], isinstance(vectors, Sparse))
        self.components_ = (vectors.to_scipy() if isinstance(vectors, Sparse) else np.asarray(vectors)).T
        return self

    def transform(self, X: Any) -> Any:
        """documents x dims, float32."""
        check_is_fitted(self)
        texts = _texts(X)
        if (texts is None) != (self.space_ is None):
            raise SemspaceError(
                f"this transformer was fitted on {'texts' if self.space_ else 'counts'}; give it the same"
            )
        if self.space_ is not None and texts is not None:
            vectors = self.space_.embed(texts, as_texts=True)
        else:
            cells = self._counts(X, reset=False)
            cells.data = cells.data * self.weights_[cells.indices]
            vectors = cells @ self.components_.T
        return normalize(vectors) if self.normalize else vectors

    def _counts(self, X: Any, reset: bool) -> csr_array:
        checked = validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=np.float32, ensure_non_negative=True
        )
        cells = csr_array(checked, copy=True)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        return cells

    @property
    def _n_features_out(self) -> int:
        return int(self.components_.shape[0])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _texts(X: Any) -> list[str] | None:
    """X as texts, with token lists joined and missing ones empty; None if it holds numbers."""
    if isinstance(X, str):
        raise SemspaceError("give a list of texts, not one string")
    if issparse(X):
        return None
    items = np.asarray(X) if hasattr(X, "__array__") else list(X)
    if isinstance(items, np.ndarray) and items.dtype.kind not in "OUT":
        return None
    rows = [item.tolist() if isinstance(item, np.ndarray) else item for item in items]
    cells = (cell for row in rows for cell in (row if isinstance(row, list | tuple) else [row]))
    if not any(isinstance(cell, str) for cell in cells):
        return None
    return [cell_text(row) if isinstance(row, str | list | tuple) else "" for row in rows]
