"""Data for the notebooks: seeded generators and small real tables."""

from .synthetic import gaussian_classes

__all__ = ["gaussian_classes"]
