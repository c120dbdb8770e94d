"""The distance D = ‖Ω(x − m)‖², with one matrix Ω or one for each class (notebook 08).

Ω changes at every step. To map every prototype afresh would cost d times as much as a Euclidean
search, so their images Ωm are kept, and each change to Ω is made to the images too.
"""

from typing import Any, NamedTuple

import numpy as np

from .._engine.checks import FloatArray, IntArray
from ..codebook import Codebook, pull
from .compiling import compilable
from .search import aligned, squared_distances


class Metric(NamedTuple):
    columns: FloatArray  # columns[j, c] is column j of matrix c
    owners: IntArray  # the matrix that each prototype uses
    users: IntArray  # the prototypes, sorted by their matrix
    first_user: IntArray  # where each matrix begins in `users`
    images: FloatArray  # Ωm, with a column for each prototype
    x_images: FloatArray  # Ωx for each matrix
    z: FloatArray  # Ω(x − m) for each class's winner
    along: FloatArray  # room for z′Ωm

    @property
    def omegas(self) -> FloatArray:
        """A view of shape (matrices, features, features)."""
        return self.columns.transpose(1, 2, 0)


def start_metric(omegas: FloatArray, book: Codebook) -> Metric:
    n_classes, (n_features, width) = book.labels.max() + 1, book.columns.shape
    owners = book.labels % len(omegas)
    metric = Metric(
        columns=aligned(n_features, len(omegas), n_features),
        owners=owners,
        users=np.argsort(owners, kind="stable"),
        first_user=np.append(0, np.cumsum(np.bincount(owners))),
        images=aligned(n_features, width),
        x_images=aligned(len(omegas), n_features),
        z=np.empty((n_classes, n_features)),
        along=aligned(width),
    )
    metric.omegas[:] = omegas
    map_prototypes(metric, book)
    return metric


def map_prototypes(metric: Metric, book: Codebook) -> None:
    """Compute the images afresh, without BLAS, whose last bits depend on the processor."""
    images = metric.images.T[: len(book.labels)]
    images[:] = 0.0
    for feature, columns in zip(book.prototypes.T, metric.columns, strict=True):
        images += feature[:, None] * columns[metric.owners]


@compilable
def measure_learned(x: FloatArray, book: Codebook, settings: Any) -> None:
    metric = settings.metric
    x_images, columns = metric.x_images.reshape(-1), metric.columns.reshape(len(x), -1)
    _combine_rows(x, columns, x_images)
    if len(metric.x_images) == 1:
        squared_distances(x_images, metric.images, book.padded_D)
        return
    for i in range(len(book.D)):
        x_image, image, D = metric.x_images[metric.owners[i]], metric.images[:, i], 0.0
        for j in range(len(x)):
            D += (x_image[j] - image[j]) * (x_image[j] - image[j])
        book.D[i] = D


@compilable
def map_difference(metric: Metric, i: int, z: FloatArray) -> None:
    """z = Ω(x − m) for prototype i."""
    for j in range(len(z)):
        z[j] = metric.x_images[metric.owners[i], j] - metric.images[j, i]


@compilable
def pull_image(metric: Metric, i: int, rate: float) -> None:
    """Move Ωm as `pull` has moved prototype i."""
    pull(metric.images[:, i], metric.x_images[metric.owners[i]], rate)


@compilable
def squeeze(metric: Metric, c: int, z: FloatArray, amount: float) -> None:
    """Ω −= amount · zz′Ω for matrix c: distances along z shrink, or grow if amount < 0."""
    for j in range(len(z)):
        _squeeze_vector(metric.columns[j, c], z, amount)
    if len(metric.x_images) > 1:
        for i in metric.users[metric.first_user[c] : metric.first_user[c + 1]]:
            _squeeze_vector(metric.images[:, i], z, amount)
        return
    along = metric.along  # every image changes, so take them side by side
    _combine_rows(z, metric.images, along)
    for j in range(len(z)):
        row, weight = metric.images[j], amount * z[j]
        for i in range(len(along)):
            row[i] -= weight * along[i]


@compilable
def _squeeze_vector(v: FloatArray, z: FloatArray, amount: float) -> None:
    along = 0.0
    for j in range(len(z)):
        along += z[j] * v[j]
    along *= amount
    for j in range(len(z)):
        v[j] -= along * z[j]


@compilable
def _combine_rows(weights: FloatArray, rows: FloatArray, result: FloatArray) -> None:
    """result = weights @ rows."""
    for i in range(len(result)):
        result[i] = 0.0
    for j in range(len(weights)):
        row, weight = rows[j], weights[j]
        for i in range(len(result)):
            result[i] += weight * row[i]
