"""The thesis's three tasks, and the linear GP paper's parity."""
