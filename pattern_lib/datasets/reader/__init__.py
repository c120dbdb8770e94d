"""The machinery of `read_table`."""
