"""Inspect: formulas, verdict, simplification and failures."""
