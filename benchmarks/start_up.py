"""How soon the commands and the app answer, in a real pseudo-terminal of 120x40.

python benchmarks/start_up.py
"""

import os
import pty
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import contextmanager
from statistics import median

from memgp.champions import Library, load

REPEATS = 5


@contextmanager
def terminal(*arguments):
    """Gives a function that types some keys, and measures the seconds until a text is drawn."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    command = [sys.executable, "-P", "-m", "memgp.app", *arguments]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)

    def seconds_until(text, keys=""):
        started, drawn = time.perf_counter(), b""
        os.write(ours, keys.encode())
        while text.encode() not in drawn:
            drawn += os.read(ours, 2**16)
        return time.perf_counter() - started

    try:
        yield seconds_until
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def report(label, measure):
    seconds = [measure() for _ in range(REPEATS)]
    print(f"{label}: median {median(seconds):.3f} s, slowest {max(seconds):.3f} s", flush=True)


def first_screen(text, *arguments):
    with terminal(*arguments) as seconds_until:
        return seconds_until(text)


def large_library():
    with terminal() as seconds_until:
        seconds_until("Settings")
        return seconds_until("enter to inspect", "2")


with tempfile.TemporaryDirectory() as home:
    os.environ["MEMGP_HOME"] = home
    load("thesis-4.5").trace().line_values(0)  # compiled, as after the first run
    report("memgp --help", lambda: first_screen("completion", "--help"))
    report("memgp, to the training form", lambda: first_screen("Settings"))
    report("memgp step, to the first step drawn", lambda: first_screen("wins", "step", "thesis-4.5"))
    with terminal("step", "thesis-4.1", "--depth", "600") as seconds_until:
        seconds_until("proven")
        seconds_until("goal", "\x1b[F")
        steps = iter(range(len(load("thesis-4.1").with_options(depth=600).trace()) - 1, 0, -1))
        report("one key, 10,000 steps into an episode", lambda: seconds_until(f"step {next(steps):,}/", "\x1b[D"))
    for number in range(2000):
        load(("copy-example", "recall-example", "recall-neat", "parity-example")[number % 4]).save(
            Library().folder / f"champion-{number}.json"
        )
    report("Champions, with 2,000 in the library", large_library)
