import numpy as np
import pytest

from pattern_lib.figures.start_here import four_words, which_word

FOR_TWENTY_MEN = [[2.31, 0.25], [1.73, 0.66], [1.06, 0.72], [0.94, 0.34]]
FOR_EVERYONE = [[1.73, 0.18], [1.68, 0.51], [1.27, 1.00], [1.36, 0.30]]


def test_every_speaker_says_each_word_twice():
    _, y, speaker = four_words()
    assert np.all(np.bincount(4 * (speaker - 1) + y, minlength=4 * 76) == 2)


@pytest.mark.parametrize(
    ("speakers", "prototypes", "errors", "at_means"),
    [(20, FOR_TWENTY_MEN, 0, 3), (76, FOR_TWENTY_MEN, 42, 34), (76, FOR_EVERYONE, 4, 34)],
)
def test_the_answers_in_the_notebook(speakers, prototypes, errors, at_means):
    X, y, speaker = four_words()
    nearest = np.linalg.norm(X[:, None] - prototypes, axis=-1).argmin(axis=1)
    assert np.sum((nearest != y)[speaker <= speakers]) == errors
    assert which_word(speakers=speakers, prototypes=prototypes).sentence == (
        f"Your prototypes make {errors} errors on {8 * speakers} recordings. "
        f"Put at the mean of each cloud, they would make {at_means}."
    )


def test_prototypes_on_one_point_decide_nothing():
    assert "8 errors on 8 recordings" in which_word(speakers=1, prototypes=np.ones((4, 2))).sentence
