"""Machinery that no student need read: checks of input, and what makes a rule an estimator."""
