import numpy as np
import pytest

from pattern_lib.figures import vector_quantization as figures


def sentences(scene, settings):
    stage = scene.stage()
    return [stage.show(scene.checked(values)) for values in settings]


def test_the_step_by_hand_has_its_ratio_and_its_arrows():
    still = figures.lvq_step()
    assert f"ρ₁/ρ₂ = {np.sqrt(5 / 13):.3f} is above {0.7 / 1.3:.3f}" in still.sentence
    (arrows,) = still.figure.axes[0].collections
    moves = np.column_stack([arrows.XY, arrows.U, arrows.V])
    np.testing.assert_allclose(moves, [[7, 2, 0.2, -0.4], [3, 2, 0.6, 0.4]])


@pytest.mark.parametrize("x1, inside", [(4.35, False), (4.45, True), (5.55, True), (5.65, False)])
def test_the_window_is_the_fraction_w_of_the_gap(x1, inside):
    still = figures.lvq_step(x=[x1, 2])
    (window,) = [p for p in still.figure.axes[0].patches if p.get_label() == "window"]
    assert window.get_path().contains_point((x1, 2)) == inside
    assert ("outside the window" not in still.sentence) == inside


@pytest.mark.parametrize("rule", ["LVQ1", "LVQ2", "LVQ2.1", "LVQ3"])
def test_the_sentence_says_that_nothing_moves_just_when_the_rule_moves_nothing(rule):
    stage = figures.lvq_step.stage()
    for x in [[2, 3], [3, 2], [4.8, 2], [5, 2], [5.2, 2], [7, 2], [7, 3]]:
        for label in ["ω₁", "ω₂"]:
            sentence = stage.show(figures.lvq_step.checked({"rule": rule, "x": x, "label": label}))
            (arrows,) = stage.panels[0].collections
            if rule != "LVQ1" or x not in ([3, 2], [7, 2]):  # a winner under x has nowhere to go
                assert ("nothing" in sentence) == (not np.hypot(arrows.U, arrows.V).any())


@pytest.mark.parametrize("rule, moves", [("LVQ2.1", 72), ("LVQ2", 27)])
def test_the_player_moves_as_often_as_the_notebook_says(rule, moves):
    said = sentences(figures.lvq_player, [{"rule": rule, "step": t} for t in range(1, 241)])
    assert sum("nothing" not in sentence for sentence in said) == moves
    assert said[-1].endswith(f"Moves so far: {moves}.")


def test_the_player_shows_lvq3s_own_pull():
    still = figures.lvq_player(rule="LVQ3", step=2)
    (arrows,) = still.figure.axes[0].collections
    assert "x is of ω₃. Both of the two nearest are right, so both move" in still.sentence
    assert np.hypot(arrows.U, arrows.V).min() > 0


def test_the_prototypes_that_have_gone_are_counted():
    assert "6 of the 6 prototypes left" in figures.lvq_training(window=1).sentence
    assert "left" not in figures.lvq_training().sentence


def test_a_closed_window_and_no_rate_both_leave_the_start():
    trained, closed, still = sentences(figures.lvq_training, [{}, {"window": 0}, {"rate": 0}])
    assert closed == still != trained


def test_the_answers_to_exercise_6_4_can_be_read_off():
    outside, inside = sentences(figures.lvq_step, [{"window": 0.23}, {"window": 0.24}])
    assert "nothing moves" in outside and "attracted" in inside
    for rule in figures.WINDOW_RULES:
        said = sentences(figures.lvq_training, [{"rule": rule, "window": w} for w in (0.3, 1)])
        usual, wide = (float(sentence.split("and ")[1].split("%")[0]) for sentence in said)
        assert usual < 6 and (wide == usual if rule == "LVQ2" else wide > 20)


def test_lvq3_mends_divergence_only_with_several_prototypes():
    runs = [{"rule": rule, "prototypes": n} for n in (1, 2) for rule in ("LVQ2.1", "LVQ3")]
    said = sentences(figures.lvq_divergence, runs)
    farthest = [float(sentence.split("prototype is ")[1].split()[0]) for sentence in said]
    assert said[0] == said[1]
    assert "10.0%, and 100% on ω₂" in said[0]
    assert min(farthest[:3]) > 9 and farthest[3] < 4.5
