"""The machinery behind every figure: scenes, their controls, and how they are drawn and kept."""
