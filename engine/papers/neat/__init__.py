"""NEAT: neat-python evolves the networks, and our executor runs them."""
