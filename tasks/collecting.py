"""The garbage collector's pace. The app slows it, but a user's code may rely on having its cycles freed."""

import gc

_PYTHONS_THRESHOLD, _APPS_THRESHOLD = 700, 50_000


def collect_as_usual() -> None:
    """Call it before a user's code runs. A pace that the user's own program chose is left alone."""
    if gc.get_threshold()[0] == _APPS_THRESHOLD:
        gc.set_threshold(_PYTHONS_THRESHOLD)
