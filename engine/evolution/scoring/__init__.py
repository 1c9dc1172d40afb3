"""What a search learns from: answers, stored examples or rewards."""
