"""Models that a release pickled load, answer alike, and can be trained again."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone


@pytest.fixture(scope="module")
def stored(release):
    release.python(Path(__file__).with_name("make_pickles.py"), "models.pickle")
    return pickle.loads((release.folder / "models.pickle").read_bytes())


def test_they_answer_alike(stored):
    assert len(stored["answers"]) > 40
    for model, method, given, expected in stored["answers"]:
        answer = getattr(model, method)(given)
        if expected.dtype == float:
            np.testing.assert_allclose(answer, expected, rtol=1e-9, err_msg=repr(model))
        else:
            np.testing.assert_array_equal(answer, expected, err_msg=repr(model))


def test_histories_and_comparisons_are_whole(stored):
    steps = stored["classifiers"][0].history_
    assert [step.moves.shape for step in steps] == [(30, 4)] * 5
    assert stored["comparison"].chosen in repr(stored["comparison"])


def test_they_go_on_from_where_they_were(stored):
    X, y = stored["table"]
    for model in copy.deepcopy(stored["classifiers"][:6]):
        before = model.score(X, y)
        assert model.set_params(warm_start=True, epochs=1).fit(X, y).score(X, y) > before - 0.05


def test_they_can_be_shown_copied_and_trained_again(stored):
    for model in stored["classifiers"]:
        assert type(model).__name__ in repr(model)
        assert clone(model).fit(*stored["table"]).score(*stored["table"]) > 0.4
