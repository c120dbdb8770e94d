"""Generalized decision functions, equations 2-4 to 2-5c (notebook 02)."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray, as_finite
from .hyperplane import Hyperplane


class GeneralizedFunction:
    """d(x) = w₁f₁(x) + … + w_k f_k(x) + w₀: a hyperplane in the space of y = f(x) (equation 2-4).

    Each f takes the features x₁, x₂, … as separate arguments: ``lambda x1, x2: x1 * x2``.
    """

    def __init__(
        self, functions: Sequence[Callable[..., ArrayLike]], w: ArrayLike, w0: float = 0.0
    ) -> None:
        self.functions = tuple(functions)
        self.hyperplane = Hyperplane(w, w0)
        if len(self.functions) != len(self.hyperplane.w):
            raise ValueError(
                f"there are {len(self.functions)} functions but {len(self.hyperplane.w)} weights"
            )

    def transform(self, X: ArrayLike) -> FloatArray:
        """y = [f₁(x) … f_k(x)]′ for each row of X; `augment` makes it the y* of equation 2-4a."""
        features = np.moveaxis(as_finite(X, "X"), -1, 0)
        columns = [np.broadcast_to(f(*features), features.shape[1:]) for f in self.functions]
        return as_finite(np.stack(columns, axis=-1), "f(X)")

    def __call__(self, X: ArrayLike) -> FloatArray:
        """d(x) = w*′y* for each row of X."""
        return self.hyperplane(self.transform(X))
