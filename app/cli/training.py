"""`train` and `resume`."""

import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import MappingProxyType
from typing import TYPE_CHECKING, Annotated, Any, Literal

from ..words import OVERTURNED, columns, ending, nmse_rows, percent, plural, size_of
from .flags import NO_TASK_FLAGS, Json, Out, Seed, TaskFiles, TaskFlags, flag, load_task_files, switch
from .output import answer, equations, notice, progress_bar, warn_if_compiling

if TYPE_CHECKING:
    from memgp.champions import Champion, Training

INTERRUPTED = 130

Generations = Annotated[int | None, flag("The most generations. Default: 250; 500 for NEAT and the full vector.")]
NoStop = Annotated[bool, switch("Go on after solving.")]
CheckpointFile = Annotated[str | None, flag("Write a checkpoint here every few seconds.", metavar="FILE")]


def train(
    task: Annotated[str, flag("recall, classification, copy, parity, sunspots, or your own task's name or .py file.")],
    /,
    *,
    method: Annotated[
        Literal["trees", "neat", "linear"] | None, flag("Default: trees; linear for parity and sunspots.")
    ] = None,
    ops: Annotated[Literal["div", "mul", "full"], flag("The trees' instruction set. Default: div.")] = "div",
    search: Annotated[
        Literal["tuned", "paper", "as-published"], flag("Ours (the default), the paper's, or its scripts'.")
    ] = "tuned",
    seed: Seed = 0,
    generations: Generations = None,
    population: Annotated[int | None, flag("Default: 100 teams, 400 networks or 125 programs.")] = None,
    episodes: Annotated[int, flag("Training episodes. Default: 50.")] = 50,
    mutation: Annotated[Literal["subtree", "point"], flag("How trees mutate. Default: subtree.")] = "subtree",
    passes: Annotated[int, flag("NEAT: passes of the network on each step. Default: 1.")] = 1,
    neat_config: Annotated[
        str | None, flag("NEAT: a neat-python config of your own.", alias="--config", metavar="FILE")
    ] = None,
    no_stop: NoStop = False,
    out: Out = None,
    checkpoint: CheckpointFile = None,
    json: Json = False,
    options: TaskFlags = NO_TASK_FLAGS,
) -> int:
    """Train a champion. Ctrl-C saves the best so far."""
    from memgp.champions import Training
    from memgp.engine import Settings
    from memgp.tasks import InputError
    from memgp.tasks.files import read_text

    from .saving import check_destination

    settings = Settings(
        method=method,
        ops=ops,
        search=search,
        seed=seed,
        generations=generations,
        population=population,
        episodes=episodes,
        mutation=mutation,
        passes=passes,
        neat_config=read_text(neat_config, 1) if neat_config else "",
        stop=not no_stop,
    )
    chosen = options.task(task)
    check_destination(out, checkpoint, neat_config)
    try:
        training = Training(chosen, settings, checkpoint=checkpoint)
    except InputError as error:
        raise InputError(str(error).replace("the NEAT config", neat_config or "the NEAT config", 1)) from None
    return run_training(training, out, json)


def resume(
    checkpoint: Annotated[str, flag("The file that --checkpoint named.")],
    /,
    *,
    generations: Annotated[int | None, flag("The new total of generations.")] = None,
    no_stop: NoStop = False,
    out: Out = None,
    json: Json = False,
    task_file: TaskFiles = None,
) -> int:
    """Go on from a checkpoint, to the very champion of an unbroken run."""
    from memgp.champions import Training

    from .saving import check_destination

    load_task_files(task_file)
    check_destination(out, checkpoint)
    training = Training.resume(checkpoint, generations=generations, stop=False if no_stop else None)
    return run_training(training, out, json)


@contextmanager
def _polite_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C lets the generation end. A second one stops at once."""
    asked = threading.Event()

    def on_signal(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM) if in_main_thread}
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_training(
    training: "Training", out: str | None, json: bool, ahead: int = 5, more: Mapping[str, Any] = MappingProxyType({})
) -> int:
    from memgp.champions.training import why_unsolvable
    from memgp.tasks import InputError

    from .saving import save

    reason = why_unsolvable(training.task, training.settings)
    if reason:
        notice(reason)
    with _polite_interrupt() as interrupted:
        warn_if_compiling(training.settings.method)
        try:
            with progress_bar("generation", training.budget) as show:
                for report in training:
                    show(report.generation, f"fitness {report.best:.1f}  success {percent(report.success)}")
                    if interrupted.is_set():
                        training.save_checkpoint()
                        break
        except InputError as error:
            if training.report is None:
                raise
            raise InputError(f"{error} The best so far is saved as {save(training.champion(), out)}.") from None
        champion = training.champion()
        path = save(champion, out)

    record, verdict = champion.record["training"], champion.record["verdict"]["status"]
    data = {key: record[key] for key in ("success", "generations", "evaluations")}
    data |= {
        "path": str(path),
        "nodes": champion.nodes,
        "verdict": verdict,
        "solved": record["solved_after"] is not None,
        "interrupted": interrupted.is_set(),
        "unsolvable": reason,
    }
    word = "Interrupted" if interrupted.is_set() else ending(champion)
    scores, lines = forecast_summary(champion, ahead)
    lines = lines or [
        f"Success {percent(record['success'])} on {plural(record['episodes'], 'fresh episode')}. Verdict: {verdict}."
    ]
    if training.report and training.report.solved and not data["solved"]:
        lines.append(OVERTURNED)
    answer(
        json,
        {**data, **scores, **more},
        f"{word} after {plural(record['generations'], 'generation')} "
        f"and {record['evaluations']:,} evaluations: {champion.task}.",
        *equations(champion.formulas()),
        *lines,
        f"Saved {path} ({size_of(champion)}).",
    )
    return INTERRUPTED if interrupted.is_set() else 0


def forecast_summary(champion: "Champion", ahead: int = 5) -> tuple[dict[str, Any], list[str]]:
    """For a forecast, its JSON keys and its lines of text. For any other champion, nothing."""
    from memgp.engine.objectives.forecast import assess
    from memgp.engine.runtime.agent import number
    from memgp.tasks.series.forecast import Forecast

    if not isinstance(task := champion.task, Forecast):
        return {}, []
    assessment = assess(champion.agent.compile(task), task, ahead)
    baselines = {model: scores for model, scores in assessment.nmse.items() if model != "champion"}
    data = {"nmse": assessment.nmse["champion"], "baselines": baselines, "next": assessment.next_values}
    split = task.periods[0].stop
    lines = [
        f"Trained on the first {split:,} values and tested on the last {len(task.series) - split:,}.",
        *columns(nmse_rows(assessment)),
    ]
    if ahead:
        following = ", ".join(number(value, 6) for value in assessment.next_values)
        lines.append(f"The last value is {number(task.series[-1], 6)}. Next values: {following}")
    return data, lines
