"""The command line and the terminal app."""

from collections.abc import Sequence

from .collector import collect_less

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `memgp` with these arguments, and give its exit status."""
    if arguments is None:  # else the process is the caller's
        collect_less()
    try:
        from .cli.commands import run  # here, so that a worker process does not load the command line

        return run(arguments)
    except KeyboardInterrupt:
        return 130
