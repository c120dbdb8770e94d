"""The distance D = ‖Ω(x − m)‖², with one matrix Ω or one for each class (notebook 08).

Ω changes at every step. To map every prototype afresh would cost d times as much as a Euclidean
search, so their images Ωm are kept, and each change to Ω is made to the images too.
"""

from typing import Any, NamedTuple

import numpy as np

from ._checks import FloatArray, IntArray
from .codebook import Codebook
from .compiling import compilable
from .nearest import squared_distances


class Metric(NamedTuple):
    columns: FloatArray  # columns[j, c] is column j of matrix c
    owners: IntArray  # the matrix that each prototype uses
    images: FloatArray  # Ωm for each prototype, stored as the prototypes are
    x_images: FloatArray  # Ωx for each matrix
    z: FloatArray  # Ω(x − m) for each class's winner
    along: FloatArray  # room for z′Ωm

    @property
    def omegas(self) -> FloatArray:
        """A view of shape (matrices, features, features)."""
        return self.columns.transpose(1, 2, 0)


def start_metric(omegas: FloatArray, book: Codebook) -> Metric:
    n_classes, (n_prototypes, n_features) = book.labels.max() + 1, book.prototypes.shape
    metric = Metric(
        columns=omegas.transpose(2, 0, 1).copy(),
        owners=book.labels % len(omegas),
        images=np.empty_like(book.prototypes),
        x_images=np.empty((len(omegas), n_features)),
        z=np.empty((n_classes, n_features)),
        along=np.empty(n_prototypes),
    )
    map_prototypes(metric, book)
    return metric


def map_prototypes(metric: Metric, book: Codebook) -> None:
    """Compute the images afresh, without BLAS, whose last bits depend on the processor."""
    metric.images[:] = 0.0
    for feature, columns in zip(book.prototypes.T, metric.columns, strict=True):
        metric.images[:] += feature[:, None] * columns[metric.owners]


@compilable
def measure_learned(x: FloatArray, book: Codebook, settings: Any) -> None:
    metric = settings.metric
    x_images, columns = metric.x_images.reshape(-1), metric.columns.reshape(len(x), -1)
    _combine_rows(x, columns, x_images)
    if len(metric.x_images) == 1:
        squared_distances(x_images, metric.images.T, book.D)
        return
    for i in range(len(book.D)):
        x_image, image, D = metric.x_images[metric.owners[i]], metric.images[i], 0.0
        for j in range(len(x)):
            D += (x_image[j] - image[j]) * (x_image[j] - image[j])
        book.D[i] = D


@compilable
def squeeze(metric: Metric, c: int, z: FloatArray, amount: float) -> None:
    """Ω −= amount · zz′Ω for matrix c: distances along z shrink, or grow if amount < 0."""
    for j in range(len(z)):
        _squeeze_vector(metric.columns[j, c], z, amount)
    if len(metric.x_images) > 1:
        for i in range(len(metric.owners)):
            if metric.owners[i] == c:
                _squeeze_vector(metric.images[i], z, amount)
        return
    images, along = metric.images.T, metric.along  # all of them change: take them side by side
    _combine_rows(z, images, along)
    for j in range(len(z)):
        row, weight = images[j], amount * z[j]
        for i in range(len(along)):
            row[i] -= weight * along[i]


@compilable
def _squeeze_vector(v: FloatArray, z: FloatArray, amount: float) -> None:
    along = 0.0
    for j in range(len(z)):
        along += z[j] * v[j]
    for j in range(len(z)):
        v[j] -= amount * z[j] * along


@compilable
def _combine_rows(weights: FloatArray, rows: FloatArray, result: FloatArray) -> None:
    """result = weights @ rows."""
    for i in range(len(result)):
        result[i] = 0.0
    for j in range(len(weights)):
        row, weight = rows[j], weights[j]
        for i in range(len(result)):
            result[i] += weight * row[i]
