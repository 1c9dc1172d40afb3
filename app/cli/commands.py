"""The table of commands, and how their ends become exit statuses."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated, Literal

from cyclopts import App, CycloptsError

from .flags import TaskFiles, flag, load_task_files
from .output import need_terminal, notice, results_alone

BAD_INPUT, CLOSED_PIPE = 2, 141
# With these flags a program reads the output, and nothing else may get into it.
_FOR_PROGRAMS = {"--json", "--csv"}


def _version() -> str:
    from importlib.metadata import version

    return f"memgp {version('memgp')}"


cli = App(
    name="memgp",
    help="Evolve agents with memory, step through them, and prove them right or find where they break.\n\n"
    "With no command, it opens the terminal app.",
    version=_version,
    help_format="plaintext",
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)


@cli.default
def open_app(*, task_file: TaskFiles = None) -> int:
    from ..tui.application import MemgpApp

    load_task_files(task_file)
    need_terminal()
    return MemgpApp().run_to_end()


def completion(shell: Annotated[Literal["bash", "zsh", "fish"], flag("Your shell.")], /) -> None:
    print(cli.generate_completion(shell=shell))


# A command's module is loaded only when it is used, as its flags may come from the tasks and the settings.
_COMMANDS = {
    "train": ("training:train", "Train a champion. Ctrl-C saves the best so far."),
    "resume": ("training:resume", "Go on from a checkpoint, to the very champion of an unbroken run."),
    "list": ("inspecting:list_champions", "List your champions and the bundled ones."),
    "show": ("inspecting:show", "Show a champion's formulas."),
    "step": ("stepping:step", "Open a champion in the app's stepper."),
    "test": ("inspecting:test", "Measure a champion's success on fresh episodes, or on held-out examples."),
    "predict": ("examples:predict", "Add a champion's answers to a file of examples, as a column."),
    "trace": ("tracing:trace", "Print every step of one episode."),
    "simplify": ("inspecting:simplify", "Save a smaller champion that does the same. The original is kept."),
    "rename": ("inspecting:rename", "Save a program of rules with new names for its memories. The original is kept."),
    "verify": (
        "inspecting:verify",
        "Prove a champion right at every depth or length, or find where it first fails (exit status 1).",
    ),
    "import": (
        "exchanging:import_champions",
        "Turn DEAP's trees or neat-python's networks into champion files. Nothing in them is run.",
    ),
    "export": (
        "exchanging:export",
        "Write a champion as Python, LaTeX, a Graphviz drawing, DEAP text or an automaton.",
    ),
    "forecast": ("forecasting:forecast", "Evolve a linear program that forecasts a series of your own."),
    "study": ("studying:study", "Run a grid of tasks, methods and seeds, and write a report."),
    "completion": ("commands:completion", "Print the script for shell completion, to be sourced at start-up."),
}
for _order, (_name, (_function, _help)) in enumerate(_COMMANDS.items()):
    cli.command(f"{__package__}.{_function}", name=_name, help=_help, sort_key=_order)


def run(arguments: Sequence[str] | None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        words = set(sys.argv if arguments is None else arguments)
        is_for_programs = words & _FOR_PROGRAMS and not words & {*cli.help_flags}
        with results_alone(owns_process=arguments is None) if is_for_programs else nullcontext():
            status = cli(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        return int(status or 0)
    except BrokenPipeError:
        _drop_output()
        return CLOSED_PIPE
    except KeyboardInterrupt as stop:
        if str(stop):
            notice(f"memgp: {stop}")
        raise
    except CycloptsError as error:
        notice(f"memgp: {error} See `memgp --help`.")
    except Exception as error:
        from ..errors import describe

        if isinstance(error, OSError):
            _drop_output()
        notice(f"memgp: {describe(error)}")
    return BAD_INPUT


def _drop_output() -> None:
    """Python would try to flush it again at exit, and complain."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
