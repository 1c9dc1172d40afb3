"""The command line. Each command loads what it needs when it runs, so that help is instant."""
