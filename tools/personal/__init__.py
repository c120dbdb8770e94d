"""The steps of assign.py: read the roster, draw each student's numbers, and word their sheet."""
