"""Homework that says what went wrong. The folder sheets holds the exercises."""

from .calls import forbid
from .cases import Dice
from .comparing import ANY_MULTIPLE, EITHER_SIGN, POSITIVE_MULTIPLE, Alike
from .exercises import Value
from .register import ask_about, ask_function, ask_in_writing, ask_values
from .tutor import check, hint, mark, score_table

__all__ = [
    "ANY_MULTIPLE",
    "EITHER_SIGN",
    "POSITIVE_MULTIPLE",
    "Alike",
    "Dice",
    "Value",
    "ask_about",
    "ask_function",
    "ask_in_writing",
    "ask_values",
    "check",
    "forbid",
    "hint",
    "mark",
    "score_table",
]
