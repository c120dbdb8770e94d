"""Data for the notebooks: seeded generators and small real tables."""

from .real import Dataset, Vowels, load_iris, load_letters, load_ripley, load_vowels
from .synthetic import gaussian_classes, ring_classes

__all__ = [
    "Dataset",
    "Vowels",
    "gaussian_classes",
    "load_iris",
    "load_letters",
    "load_ripley",
    "load_vowels",
    "ring_classes",
]
