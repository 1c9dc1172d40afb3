"""Step: one episode, with everything that the agent holds."""
