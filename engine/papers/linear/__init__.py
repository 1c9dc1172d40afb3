"""Recurrent page-based linear GP."""
