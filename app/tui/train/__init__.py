"""Train: a form, live curves and the best agent so far."""
