"""The command line and the terminal app."""

from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `memgp` with these arguments, and give its exit status."""
    try:
        from .cli.commands import run  # here, so that a worker process does not load the command line

        return run(arguments)
    except KeyboardInterrupt:
        return 130
