import numpy as np

from pattern_lib.datasets import load_iris
from pattern_lib.figures.decision_regions import figure_2_1, figure_2_2, line_explorer
from pattern_lib.widgets import explore


def test_turning_the_line_round_swaps_every_decision():
    assert figure_2_1().sentence.endswith("makes 0 errors on 50 samples.")
    assert figure_2_1(shift=0.5).sentence.endswith("makes 0 errors on 50 samples.")
    assert figure_2_1(angle=-155).sentence.endswith("makes 50 errors on 50 samples.")


def test_the_answers_to_exercise_1_4_can_be_read_off():
    stage = figure_2_1.stage()
    shifts = np.arange(-30, 30) / 20
    faultless = [s for s in shifts if " 0 errors" in stage.show({"angle": 25, "shift": s})]
    assert (min(faultless), max(faultless)) == (-0.95, 1.15)


def test_a_handle_dragged_to_where_it_is_changes_nothing():
    explorer = explore(figure_2_1, angle=-120, shift=0.8)
    for index, handle in enumerate(explorer._stage.handles):
        explorer.move_handle(index, place=handle.place)
    assert explorer.values == {"angle": -120, "shift": 0.8}


def test_figure_2_2_by_hand():
    assert figure_2_2(z=[0, 0]).sentence == (
        "‖w‖ = 5.00, n = (0.60, 0.80) and D₀ = 2.00. "
        "At z = (0.00, 0.00), d(z) = −10.00: z is in ω₂, 2.00 from the line."
    )
    assert "no line: d(x) = −10 everywhere" in figure_2_2(w1=0, w2=0).sentence


def test_the_notebooks_best_line_for_the_irises():
    iris = load_iris()
    flowers = line_explorer(iris.X[50:, 2:], np.repeat([1, 0], 50))
    assert "makes 3 errors" in flowers(angle=-26, shift=-0.24).sentence
