"""Teams of trees that choose their own memory: the agent, and its compiled search."""
