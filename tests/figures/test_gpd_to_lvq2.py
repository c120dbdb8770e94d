import re

import numpy as np
import pytest

from pattern_lib import GPD
from pattern_lib.figures.gpd_to_lvq2 import (
    PROTOTYPES,
    gpd_beside_lvq21,
    gpd_step_arrows,
    soft_and_hard_windows,
)
from pattern_lib.lvq_rules import in_window


def test_every_rival_is_pushed_at_small_eta():
    assert gpd_step_arrows(eta=0.1).sentence.count("away") == 3


def test_two_equal_moves_are_left_at_infinite_eta():
    # d = 3.70 − 2.93, ℓ = 0.595, and 2ε ξ ℓ(1 − ℓ) = 3 · 0.241.
    sentence = gpd_step_arrows(eta=np.inf).sentence
    assert sentence.startswith("At x = (0.00, 0.00), dₖ = 0.77.")
    assert sentence.endswith(": ω₁ 72% towards x, ω₂ 72% away.")


def test_a_sample_on_a_rival_is_given_up():
    assert "No prototype moves" in gpd_step_arrows(eta=np.inf, x=PROTOTYPES[2]).sentence


@pytest.mark.parametrize("form", ["difference", "ratio"])
def test_the_widths_in_the_sentence_are_those_of_the_rules(form):
    still = soft_and_hard_windows(xi=1, window=0.4, gap=3, form=form)
    hard, soft = map(float, re.findall(r"\d\.\d\d", still.sentence))

    x, dx = np.linspace(-1.49, 1.49, 3000, retstep=True)
    D_1, D_2 = (x + 1.5) ** 2, (x - 1.5) ** 2
    loss = 1 / (1 + np.exp(D_2 - D_1 if form == "difference" else np.log(D_2 / D_1)))
    assert hard == pytest.approx(dx * in_window(D_1, D_2, 0.4).sum(), abs=0.01)
    assert soft == pytest.approx(dx * np.sum(loss * (1 - loss) > 1 / 8), abs=0.01)


def test_the_drawn_window_is_the_one_that_lvq21_uses():
    cut = soft_and_hard_windows(window=0.6, gap=0.5).stage.panels[1]
    x, inside = cut.lines[0].get_data()
    assert np.array_equal(inside, in_window((x + 0.25) ** 2, (x - 0.25) ** 2, 0.6))


def test_lvq21_starts_with_the_window_that_matches_the_default_loss():
    w = gpd_beside_lvq21.checked({})["window"]
    edges = np.array([w - 0.005, w + 0.005])
    loss = 1 / (1 + ((1 - edges) / (1 + edges)) ** (2 * GPD().xi))
    inner, outer = 4 * loss * (1 - loss)
    assert inner > 0.5 > outer


@pytest.mark.parametrize(("eta", "quoted"), [(1, 65), (10, 87), (np.inf, 87)])
def test_the_agreement_is_what_the_notebook_says(eta, quoted):
    stage = gpd_beside_lvq21.stage()
    sentences = [stage.show({"eta": eta, "window": 0.09, "seed": seed}) for seed in range(10)]
    agreements = [int(re.search(r"(\d+)%", sentence)[1]) for sentence in sentences]
    assert np.mean(agreements) == pytest.approx(quoted, abs=1)
