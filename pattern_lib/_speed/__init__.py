"""Code that exists only for speed. Each function does what one line of NumPy would."""
