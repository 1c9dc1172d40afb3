"""Tasks that give rewards and react to the agent: the T-maze, and Gymnasium's environments."""
