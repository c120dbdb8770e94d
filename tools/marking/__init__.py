"""The steps of grade.py: read each submission, run it with the real tests, and report."""
