"""The teams of trees with chosen memories that champion files of format 2 hold."""
