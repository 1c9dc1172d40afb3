"""Programs of rules: the agent that chooses its memory."""
