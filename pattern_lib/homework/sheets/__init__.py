"""Each sheet's exercises: the right answer, how its inputs are drawn, known mistakes and hints.

A mistake given as a pair is the right answer with the first text replaced by the second.
`cases` holds only the inputs that a draw would seldom find.
"""

ARROW_KEYS = "Click a slider, and the arrow keys move it one step at a time."
# What a student may take from the library where the exercise is about something else.
FINDING_THE_NEAREST = [
    f"pattern_lib.{name}"
    for name in ("distances", "class_distances", "best_matching", "decide_nearest", "nearest")
]
