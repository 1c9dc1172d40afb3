"""Reading rules off the steps that a champion takes."""
