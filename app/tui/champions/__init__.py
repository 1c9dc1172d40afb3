"""Champions: the library as a table."""
