"""Making a champion smaller without changing what it does."""
