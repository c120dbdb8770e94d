"""Deals out numbers so that a class shares as few answers as it can, and none with the book."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from pattern_lib.homework import Dice, Value
from pattern_lib.homework.comparing import shown
from pattern_lib.homework.exercises import ValuesExercise

from .variants import VARIANTS, Numbers

THROWS = 20_000


def deal(
    exercise: ValuesExercise, number: int, dice: Dice, dealt: Sequence[Numbers]
) -> list[Numbers]:
    """Numbers for more students, when others hold those that are already `dealt`."""
    pool = _pool(exercise, 2 * number + 30, dice)
    taken = Counter(answer for numbers in dealt for answer in _answers(exercise.values(numbers)))
    hands = []
    for _ in range(number):
        numbers, answers = min(pool, key=lambda hand: sum(taken[answer] for answer in hand[1]))
        taken.update(answers)
        hands.append(numbers)
    return dice.sample(hands, number)


def _pool(exercise: ValuesExercise, size: int, dice: Dice) -> list[tuple[Numbers, list[str]]]:
    """Fair numbers with their answers, until `size` of these differ or the throws run out."""
    public, seen, different = exercise.values(), set(), set()
    pool: list[tuple[Numbers, list[str]]] = []
    for _ in range(THROWS):
        numbers = VARIANTS[exercise.name].draw(dice)
        if numbers and (text := json.dumps(numbers)) not in seen:
            seen.add(text)
            if _is_fair(values := exercise.values(numbers), public):
                pool.append((numbers, _answers(values)))
                different.add(pool[-1][1][-1])
        if len(different) == size:
            break
    return pool


def _is_fair(values: Mapping[str, Value], public: Mapping[str, Value]) -> bool:
    """The book's answers are wrong, and each known mistake costs the point and can be named."""
    for value, book in zip(values.values(), public.values(), strict=True):
        roughly = replace(value, tolerance=2 * value.tolerance)
        if not value.common and roughly.matches(book.right, value.right):
            return False
        results = [value.right, *value.mistakes.values()]
        if any(value.matches(one, other) for one, other in combinations(results, 2)):
            return False
    return True


def _answers(values: Mapping[str, Value]) -> list[str]:
    """Each answer, and all of them together, which it is worst for two students to share."""
    each = [f"{name} = {shown(value.right)}" for name, value in values.items()]
    return [*each, *["\n".join(each)] * 10]
