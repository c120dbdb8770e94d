import numpy as np
import pytest

from pattern_lib.figures.measuring_misclassification import (
    measure_against_eta,
    misclassification_map,
    smoothed_error_count,
    vowel_discriminants,
)


@pytest.mark.parametrize(
    ("values", "numbers", "verdict"),
    [
        ({"eta": 1}, "1.50 (ω₂ 22%, ω₃ 67%, ω₄ 11%), so dₖ = −0.50", "yet dₖ is not positive"),
        ({"eta": np.inf}, "3.00 (ω₂ 0%, ω₃ 100%, ω₄ 0%), so dₖ = 1.00", "dₖ shows it"),
        ({"eta": 1, "g1": 3}, "dₖ = −1.50", "ties"),
        ({"g2": 0, "g3": 0, "g4": 0}, "0.00 (ω₂ 33%, ω₃ 33%, ω₄ 33%), so dₖ = −2.00", "correctly"),
    ],
)
def test_the_measure_is_the_one_worked_by_hand(values, numbers, verdict):
    sentence = measure_against_eta(**values).sentence
    assert numbers in sentence
    assert verdict in sentence


@pytest.mark.parametrize(
    ("g1", "weak", "eta", "shown"),
    [(2.5, 0, 6, False), (2.5, 0, 8, True), (2, 1.2, 2, False), (2, 1.25, 2, True)],
)
def test_the_answers_to_exercise_7_4_can_be_read_off(g1, weak, eta, shown):
    sentence = measure_against_eta(g1=g1, g2=3, g3=weak, g4=weak, eta=eta).sentence
    assert ("dₖ shows it" in sentence) == shown


def test_the_map_hides_errors_only_at_finite_eta():
    assert "further 0.0%" in misclassification_map(eta=np.inf).sentence
    literal, ratio = (misclassification_map(form=form).sentence for form in ["literal", "ratio"])
    assert literal == ratio
    assert "further 0.0%" not in literal


def test_rivals_on_one_spot_halve_the_map_and_hide_nothing():
    sentence = misclassification_map(eta=0.1, prototypes=[[-1, 0]] + [[1, 0]] * 4).sentence
    assert "wins 50%" in sentence
    assert "further 0.0%" in sentence


def test_all_prototypes_on_one_spot_still_give_a_map():
    assert "wins 0%" in misclassification_map(prototypes=np.zeros((5, 2))).sentence


def test_the_smoothed_count_ends_at_the_true_one():
    g, y = vowel_discriminants()
    errors = np.sum(g.argmax(axis=1) != y)
    sentence = smoothed_error_count(eta=np.inf, xi=1000).sentence
    assert f"Of the {errors} errors, {errors} have" in sentence
    assert float(sentence.split()[5].rstrip(".")) == pytest.approx(errors, abs=0.5)
