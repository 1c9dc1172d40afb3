"""How soon the commands and the app answer, in a real pseudo-terminal of 120x40 unless another size is named.

python benchmarks/start_up.py [step]    with `step`, only the stepper
"""

import os
import pty
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import contextmanager
from functools import partial
from statistics import mean, median

import psutil

from memgp.champions import Library, load

REPEATS, KEYS = 5, 40


@contextmanager
def terminal(*arguments, size=(120, 40)):
    """Gives a function that types some keys, and measures the seconds until a text is drawn: clock, then CPU."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size[::-1])
    command = [sys.executable, "-P", "-m", "memgp.app", *arguments]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)

    def cpu_seconds():
        return sum(psutil.Process(process.pid).cpu_times()[:2])

    def seconds_until(text, keys=""):
        started, used, drawn = time.perf_counter(), cpu_seconds() if keys else 0.0, b""
        os.write(ours, keys.encode())
        while text.encode() not in drawn:
            drawn += os.read(ours, 2**16)
        return time.perf_counter() - started, cpu_seconds() - used

    try:
        yield seconds_until
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def report(label, measure, repeats=REPEATS):
    seconds, cpu = zip(*(measure() for _ in range(repeats)), strict=True)
    print(f"{label}: median {median(seconds):.3f} s, slowest {max(seconds):.3f} s, CPU {mean(cpu):.3f} s", flush=True)


def first_screen(text, *arguments):
    with terminal(*arguments) as seconds_until:
        return seconds_until(text)


def large_library():
    with terminal() as seconds_until:
        seconds_until("Settings")
        return seconds_until("enter to inspect", "2")


def keys_in_an_episode(name, length, size):
    """Going back, which costs more than going forward, from two thirds of the way, where the memory is full."""
    count = len(load(name).with_options(length=length).trace())
    steps = iter(range(count * 2 // 3, 0, -1))
    with terminal("step", name, "--length", str(length), size=size) as seconds_until:
        seconds_until("Success")
        seconds_until("escape: cancel", "g")
        step = next(steps)
        seconds_until(f"step {step:,}/", f"\x05\x15{step}\r")
        label = f"one key, {name}, {count:,} steps, {size[0]}x{size[1]}"
        report(label, lambda: seconds_until(f"step {next(steps):,}/", "\x1b[D"), KEYS)


def stepper():
    for name, text in (("thesis-4.5", "wins"), ("sums", "fired")):
        load(name).trace().line_values(0)  # compiled, as after the first run
        report(f"memgp step {name}, to the first step drawn", partial(first_screen, text, "step", name))
    for name, lengths in (("thesis-4.5", (50, 5000)), ("brackets", (100, 10_000))):
        for length, size in ((lengths[0], (120, 40)), (lengths[1], (120, 40)), (lengths[1], (200, 55))):
            keys_in_an_episode(name, length, size)


def other_screens():
    report("memgp --help", lambda: first_screen("completion", "--help"))
    report("memgp, to the training form", lambda: first_screen("Settings"))
    for number in range(2000):
        load(("copy-example", "recall-example", "recall-neat", "parity-example")[number % 4]).save(
            Library().folder / f"champion-{number}.json"
        )
    report("Champions, with 2,000 in the library", large_library)


with tempfile.TemporaryDirectory() as home:
    os.environ["MEMGP_HOME"] = home
    stepper()
    if sys.argv[1:] != ["step"]:
        other_screens()
