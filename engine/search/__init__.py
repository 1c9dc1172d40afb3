"""What every search shares: settings, the run, its checkpoint, the reviewer and the table of methods."""
