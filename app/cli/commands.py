"""The table of commands, and how their ends become exit statuses."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from cyclopts import App, CycloptsError

from . import exchanging, forecasting, inspecting, studying, training
from .flags import NO_TASK_FLAGS, ChampionName, Seed, SequenceFile, TaskFiles, TaskFlags, flag, load_task_files
from .output import notice

BAD_INPUT, CLOSED_PIPE = 2, 141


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


def _need_terminal() -> None:
    from memgp.tasks import InputError

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the app needs a terminal. In a script, use the commands: see `memgp --help`.")


@cli.default
def open_app(*, task_file: TaskFiles = None) -> int:
    from ..tui.application import MemgpApp

    load_task_files(task_file)
    _need_terminal()
    return MemgpApp().run_to_end()


def step(
    champion: ChampionName, /, *, seed: Seed = 0, sequence: SequenceFile = None, task: TaskFlags = NO_TASK_FLAGS
) -> int:
    """Open a champion in the app's stepper."""
    from memgp.tasks.reading.sequence import read_sequence
    from memgp.tasks.task import SEED

    from ..tui.application import MemgpApp

    opened = task.champion(champion)
    episode = read_sequence(opened.task, sequence) if sequence else None
    app = MemgpApp(opened, SEED.read("seed", seed), episode)
    _need_terminal()
    return app.run_to_end()


def completion(shell: Annotated[Literal["bash", "zsh", "fish"], flag("Your shell.")], /) -> None:
    """Print the script for shell completion, to be sourced at start-up."""
    print(cli.generate_completion(shell=shell))


_COMMANDS: dict[str, Callable[..., int | None]] = {
    "train": training.train,
    "resume": training.resume,
    "list": inspecting.list_champions,
    "show": inspecting.show,
    "step": step,
    "test": inspecting.test,
    "trace": inspecting.trace,
    "simplify": inspecting.simplify,
    "verify": inspecting.verify,
    "import": exchanging.import_champions,
    "export": exchanging.export,
    "forecast": forecasting.forecast,
    "study": studying.study,
    "completion": completion,
}
for _order, (_name, _function) in enumerate(_COMMANDS.items()):
    cli.command(_function, name=_name, sort_key=_order)


def run(arguments: Sequence[str] | None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = cli(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        return int(status or 0)
    except BrokenPipeError:
        _drop_output()
        return CLOSED_PIPE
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
