"""Saying what is wrong with a task of a user's own."""
