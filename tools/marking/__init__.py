"""The steps of grade.py: collect the submissions, run each one confined, and report."""
