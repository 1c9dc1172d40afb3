"""Stored examples as a task: from a file, a DataFrame or lists."""
