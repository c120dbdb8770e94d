"""Distances, and the scores and measures that are made from them (notebooks 04, 05 and 07)."""
