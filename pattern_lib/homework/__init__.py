"""Homework that says what went wrong. The folder sheets holds the exercises."""

from .comparing import ANY_MULTIPLE, EITHER_SIGN, POSITIVE_MULTIPLE, Alike
from .exercises import Value
from .register import ask_function, ask_in_writing, ask_values
from .tutor import check, hint, mark, score_table

__all__ = [
    "ANY_MULTIPLE",
    "EITHER_SIGN",
    "POSITIVE_MULTIPLE",
    "Alike",
    "Value",
    "ask_function",
    "ask_in_writing",
    "ask_values",
    "check",
    "hint",
    "mark",
    "score_table",
]
