"""Reading the series and sequences that users bring."""
