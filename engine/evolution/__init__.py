"""The search for rules: one loop for answers, files and rewards."""
