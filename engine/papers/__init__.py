"""The methods of the two papers: teams of trees with a list, NEAT, and recurrent linear GP."""
