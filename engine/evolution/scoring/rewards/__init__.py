"""Learning from rewards: on a recording where the environment allows one, and else in the environment itself."""
