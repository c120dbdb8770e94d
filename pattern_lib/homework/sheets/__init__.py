"""The cases, known mistakes and hints of each sheet of the book."""
