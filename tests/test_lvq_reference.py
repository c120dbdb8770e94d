"""Against R's `class` package; reference/lvq.R made the results."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pattern_lib import LVQ

REFERENCE = Path(__file__).parent / "reference"


@pytest.mark.parametrize("rule", ["lvq1", "olvq1", "lvq2.1", "lvq3"])
def test_the_same_start_and_order_give_rs_prototypes(rule):
    samples = np.loadtxt(REFERENCE / "samples.csv", delimiter=",", skiprows=1)
    X, y = samples[:, 1:], samples[:, 0].astype(int)
    order = np.array((REFERENCE / "order.txt").read_text().split(), dtype=int)
    expected = pd.read_csv(REFERENCE / "prototypes.csv", index_col="rule").loc[rule].to_numpy()

    model = LVQ(rule, init=(X[:9], y[:9]), epochs=1, shuffle=False).fit(X[order], y[order])

    assert np.abs(expected - X[:9]).max() > 0.5
    np.testing.assert_allclose(model.prototypes_, expected, rtol=0, atol=1e-10)
