import numpy as np
import pandas as pd
import pytest

from pattern_lib import LVQ, class_distances, distances, pooled_covariance, separate, standardise

TABLE = pd.DataFrame({"a": [1.0, 2, 4, 3], "b": [10.0, 30, 20, 60]})
LABELS = [0, 0, 1, 1]


@pytest.mark.parametrize(
    "function",
    [
        standardise,
        distances,
        separate,
        lambda A, B: pooled_covariance([A, B]),
        lambda A, B: class_distances(A, B, LABELS),
        lambda A, B: distances(A, [[0, 0]], "mahalanobis", covariance=B.cov()),
        lambda A, B: LVQ(init=(B, LABELS)).fit(A, LABELS),
    ],
)
def test_tables_whose_columns_are_in_different_orders_are_refused(function):
    function(TABLE, TABLE)
    with pytest.raises(ValueError, match=r"'.' is column . of one table"):
        function(TABLE[["b", "a"]], TABLE)


def test_other_names_and_repeated_names_are_matched_by_position():
    for names in ["x", "y"], ["a", "a"]:
        renamed = TABLE.set_axis(names, axis=1)
        np.testing.assert_array_equal(standardise(renamed, TABLE), standardise(TABLE))
