"""Trees as values: their functions, their text and their infix form."""
