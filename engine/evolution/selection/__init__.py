"""Choosing parents."""
