"""The terminal app, with a folder for each screen."""
