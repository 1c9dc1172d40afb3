"""Proving a champion right, or finding where it breaks."""
