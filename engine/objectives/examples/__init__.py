"""What counts as good on stored examples."""
