"""How hard the verifier tries: thoroughly for a verdict, and quickly during training."""

from typing import NamedTuple

# A state that doubles overflows at length 1024, and one that halves reaches 0 at 1075.
EVERY_LENGTH = 1200


class Effort(NamedTuple):
    states: int
    proof_steps: int
    search_steps: int
    # Intervals times registers, for each value of the head.
    noise_work: int
    every_length: int
    samples: int
    long_sizes: tuple[int, ...]
    # Steps for trying every string of a task that lists them.
    listed_steps: int


_LONG_SIZES = (50, 100, 300, EVERY_LENGTH, 10_000, 100_000)
THOROUGH = Effort(6000, 300_000, 60_000, 8_000_000, EVERY_LENGTH, 20, _LONG_SIZES, 200_000)
QUICK = Effort(300, 60_000, 3000, 2_000_000, 30, 2, (100, EVERY_LENGTH), 10_000)


class OverBudget(Exception):
    """An exploration met more states, or took more steps, than it was given."""
