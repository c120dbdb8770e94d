"""Decision functions that are linear in their weights (notebooks 01 to 03)."""
