"""The figure of notebook 00: a classifier of spoken words that the reader trains by hand."""

import numpy as np
from matplotlib.figure import Figure

from .._engine.checks import FloatArray, IntArray
from ..datasets.real import load_vowels
from ..distance.metrics import decide_nearest, distances
from . import draw
from ._engine.controls import Points, Slider
from ._engine.handles import draggable
from ._engine.scenes import scene
from ._engine.stage import Update
from .style import count

WORDS = ["heed", "had", "hod", "who'd"]


def four_words() -> tuple[FloatArray, IntArray, IntArray]:
    """The formants (F2, F1) in kHz of each recording of the WORDS, its class and its speaker."""
    vowels = load_vowels()
    words = np.array(vowels.class_names)[vowels.y]
    chosen = np.isin(words, WORDS)
    y = np.array([WORDS.index(word) for word in words[chosen]])
    return vowels.columns("F2", "F1")[chosen] / 1000, y, vowels.speaker[chosen]


@scene(
    height=3.6,
    speakers=Slider("speakers", 1, 76, value=20, step=1),
    prototypes=Points([[2.8, 0.45], [2.15, 0.9], [1.3, 1.0], [0.55, 0.2]]),
)
def which_word(figure: Figure) -> Update:
    """Recordings of four words form four clouds in the plane of two resonances of the voice. Each
    word has a large marker, its prototype, and owns the region that is nearest to it."""
    names = "second resonance (kHz)", "first resonance (kHz)"
    ax = draw.plane(figure.subplots(), (0.45, 3.75), (0.1, 1.4), names)
    X_all, y_all, speaker = four_words()
    classes = np.arange(len(WORDS))

    def update(speakers: int, prototypes: FloatArray) -> str:
        X, y = X_all[speaker <= speakers], y_all[speaker <= speakers]
        wrong = decide_nearest(distances(X, prototypes)) != y
        draw.regions(ax, lambda points: -distances(points, prototypes), cells=90)
        draw.samples(ax, X, y, WORDS, markersize=4)
        draw.errors(ax, X[wrong], markersize=8, markeredgewidth=0.8)
        draw.prototypes(ax, prototypes, classes)
        draggable(ax, "prototypes", prototypes, [f"The prototype of “{word}”" for word in WORDS])

        means = [X[y == k].mean(axis=0) for k in classes]
        par = np.sum(decide_nearest(distances(X, means)) != y)
        return (
            f"Your prototypes make {count(wrong.sum(), 'error')} on {len(X)} recordings. "
            f"Put at the mean of each cloud, they would make {par}."
        )

    return update
