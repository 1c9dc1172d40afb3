"""The garbage collector's settings in a process that is memgp's own."""

import atexit
import gc


def collect_less() -> None:
    """Loading numba and compiling make many lasting objects, which the usual settings search again and again."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # spares the last search, as the process ends
