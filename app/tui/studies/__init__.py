"""Studies: a grid that fills, and its curves."""
