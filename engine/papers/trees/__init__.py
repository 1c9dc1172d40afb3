"""Teams of DEAP trees: one tree for each bid, and one for the state."""
