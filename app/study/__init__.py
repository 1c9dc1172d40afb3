"""Studies: a grid of runs, on all cores or on a cluster, with a report."""
