"""`train` and `resume`."""

import math
import os
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any

from memgp.champions import Champion, Training
from memgp.champions.front import KEY as FRONT
from memgp.champions.library import locate
from memgp.champions.returns import baseline_data, show_return
from memgp.champions.success import score_from_data
from memgp.champions.training import why_unsolvable
from memgp.engine import Report
from memgp.engine.objectives.returns import Returns
from memgp.engine.search.settings import ConfigError
from memgp.tasks import InputError

from ..options import named_tasks, refuse_unjudged_actions
from ..outlook import outlook
from ..success_words import accuracy_text
from ..summary import summary_of
from ..words import checks_passed, chosen_memories, ending, overturned, percent, plural, size_of
from .examples import NO_FILE_FLAGS, FileFlags
from .flags import Json, Out, TaskFiles, flag, load_task_files, switch
from .front import front_lines
from .lengths import length_lines, success_by_length, task_text
from .output import answer, notice, program, progress_bar, warn_if_compiling
from .returns import training_summary
from .saving import check_destination, save
from .setting_flags import NO_SETTING_FLAGS, SettingFlags
from .task_flags import NO_TASK_FLAGS, TaskFlags

INTERRUPTED = 130
_TASK_HELP = f"{', '.join(kind.name for kind in named_tasks())}, gym:ID, a file of examples, or your own task."

Generations = Annotated[int | None, flag("The most generations to run.")]
NoStop = Annotated[bool, switch("Go on after solving.")]
CheckpointFile = Annotated[str | None, flag("Write a checkpoint here every few seconds.", metavar="FILE")]


def train(
    task: Annotated[str, flag(_TASK_HELP)],
    /,
    *,
    search_flags: SettingFlags = NO_SETTING_FLAGS,
    out: Out = None,
    checkpoint: CheckpointFile = None,
    json: Json = False,
    file_flags: FileFlags = NO_FILE_FLAGS,
    options: TaskFlags = NO_TASK_FLAGS,
) -> int:
    if options.names_file(task):
        check_destination(out, task, file_flags.test)
        chosen, read = file_flags.read(task, json)
        chosen = chosen.replace(**options.options())
    else:
        chosen, read = options.task(task), {}
        file_flags.refuse_for(task)
    settings = search_flags.settings(chosen)
    start = locate(search_flags.start) if search_flags.start else None
    check_destination(out, checkpoint, search_flags.neat_config, start)
    try:
        training = Training(chosen, settings, checkpoint=checkpoint)
    except ConfigError as error:
        raise error.naming(search_flags.neat_config) from None
    refuse_unjudged_actions(options.options(), training.task)
    return run_training(training, out, json, more=read)


def resume(
    checkpoint: Annotated[str, flag("The file that --checkpoint named.")],
    /,
    *,
    generations: Annotated[int | None, flag("The new total of generations.")] = None,
    evaluations: Annotated[int | None, flag("The new total of evaluations.")] = None,
    steps: Annotated[int | None, flag("The new total of steps in an environment.")] = None,
    seconds: Annotated[float | None, flag("The new total of seconds.")] = None,
    no_stop: NoStop = False,
    out: Out = None,
    json: Json = False,
    task_file: TaskFiles = None,
) -> int:
    load_task_files(task_file)
    check_destination(out, checkpoint)
    stop = False if no_stop else None
    training = Training.resume(
        checkpoint, generations=generations, evaluations=evaluations, steps=steps, seconds=seconds, stop=stop
    )
    if training.finished:
        notice("This run has ended already. To go on, give it a larger budget, and --no-stop if it is solved.")
    return run_training(training, out, json)


@contextmanager
def _polite_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C lets the generation end. A second one stops at once."""
    asked = threading.Event()

    def on_signal(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()
        os.write(
            2, b"\nStopping after this generation. Press Ctrl-C again to stop at once.\n"
        )  # print is not reentrant

    before = {}
    if threading.current_thread() is threading.main_thread():
        before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_training(
    training: Training, out: str | None, json: bool, ahead: int = 5, more: Mapping[str, Any] = MappingProxyType({})
) -> int:
    """Train, save the champion and say how it went. `more` are further keys for the JSON."""
    reason = why_unsolvable(training.task, training.settings)
    if reason:
        notice(reason)
    with _polite_interrupt() as interrupted:
        try:
            _train_until(interrupted, training, out)
            champion = training.champion()
            path = save(champion, out)
        except KeyboardInterrupt as stop:
            champion = _stopped_champion(training, str(stop))
            path = save(champion, out)

    data = {**_outcome(champion, path), "interrupted": interrupted.is_set(), "unsolvable": reason}
    data |= {"seconds": round(training.seconds, 3), "stalled": training.stalled}
    if "untested" in champion.record["training"] and champion.task.wants != "reward":
        answer(json, {**data, **more}, _headline(champion, True), f"Saved {path} ({size_of(champion)}), untested.")
        return INTERRUPTED
    scores, score_lines = summary_of(champion, ahead)
    lines = [_headline(champion, interrupted.is_set())]
    if training.settings.chooses_memory:
        lines.append(f"It chose {chosen_memories(champion)}.")
    lines += program(champion)
    if rule := champion.record["training"].get("picked_by"):
        data |= {key: champion.record["training"][key] for key in ("picked_by", "settled")}
        lines.append(f"Picked by {rule}.")
    if champion.task.wants == "reward":
        scores, score_lines = training_summary(champion, _baselines(training, champion))
    elif by_length := success_by_length(champion, training.settings.seed):
        data["success_by_length"] = {length: score.success for length, score in by_length.items()}
        score_lines = [*length_lines(champion, by_length), f"Verdict: {data['verdict']}."]
    lines += score_lines or _success_lines(champion)
    if training.report and training.report.solved and not data["solved"] and "held_out" not in scores:
        lines.append(overturned(champion))
    elif data["success"] == 100 and data["verdict"] == "fails":
        lines.append("Not solved: it fails on an episode that the test did not draw. `memgp verify` shows which.")
    if not data["solved"] and _lacks_memory(training, champion):
        lines.append("This agent has no memory. If the task needs one, train with --memory auto.")
    elif not reason and not interrupted.is_set() and (advice := outlook(training)):
        lines.append(advice)
    if not _is_perfect(champion):
        lines += front_lines(champion, str(path) if out else path.stem)
    lines.append(f"Saved {path} ({size_of(champion)}).")
    answer(json, {**data, **scores, **more}, *lines)
    return INTERRUPTED if interrupted.is_set() else 0


def _train_until(interrupted: threading.Event, training: Training, out: str | None) -> None:
    """If the task goes wrong in mid-run, the best so far is saved."""
    warn_if_compiling(training.settings.method_record)
    try:
        unit, _, total = _spent(training)
        with progress_bar(unit, total) as show:
            for report in training:
                show(_spent(training)[1], _standing(training, report))
                if interrupted.is_set():
                    training.save_checkpoint()
                    break
    except InputError as error:
        if training.report is None:
            raise
        raise InputError(f"{error} The best so far is saved as {save(training.champion(), out)}.") from None


def _spent(training: Training) -> tuple[str, int, int]:
    """What the progress bar counts, how much of it is spent, and its total."""
    settings, report = training.settings, training.report
    if settings.seconds:
        return "seconds", int(min(training.seconds, settings.seconds)), math.ceil(settings.seconds)
    if settings.evaluations and not settings.generations:
        return "evaluations", report.evaluations if report else 0, settings.evaluations
    return "generation", report.generation if report else 0, training.budget


def _is_perfect(champion: Champion) -> bool:
    """On noisy examples a search may be solved by a program that gets some of them wrong."""
    is_solved = champion.record["training"]["solved_after"] is not None
    return is_solved and (champion.task.wants != "examples" or champion.record["training"]["success"] == 100)


def _stopped_champion(training: Training, where: str) -> Champion:
    """After a second Ctrl-C. The task may be stuck, so it is not run again."""
    if training.report is None:
        raise KeyboardInterrupt(f"{where} No generation had ended, so there is no champion to save.".lstrip())
    if where:
        notice(where)
    return training._untested_champion(f"the run was stopped at once. {where}".rstrip())


def _baselines(training: Training, champion: Champion) -> dict[str, Any] | None:
    score = training._score
    return baseline_data(champion, score, training.settings.seed) if isinstance(score, Returns) else None


def _lacks_memory(training: Training, champion: Champion) -> bool:
    return champion.task.wants == "answers" and not champion.memories and not training.settings.chooses_memory


def _standing(training: Training, report: Report) -> str:
    if training.task.wants == "reward":
        return f"best return {show_return(report.best, 4)}  {training.environment_steps:,} steps"
    return f"fitness {report.best:.1f}  success {percent(report.success)}"


def _outcome(champion: Champion, path: Path) -> dict[str, Any]:
    record = champion.record["training"]
    return {
        "success": record["success"],
        **{key: record[key] for key in ("accuracy", "baseline", "checked") if key in record},
        "generations": record["generations"],
        "evaluations": record["evaluations"],
        "path": str(path),
        "nodes": champion.nodes,
        "memories": champion.memories,
        "verdict": champion.record["verdict"]["status"],
        "solved": record["solved_after"] is not None,
        "front": champion.record.get(FRONT, []),
    }


def _headline(champion: Champion, interrupted: bool) -> str:
    record = champion.record["training"]
    word = "Interrupted" if interrupted else ending(champion)
    generations = plural(record["generations"], "generation")
    headline = f"{word} after {generations} and {record['evaluations']:,} evaluations: {task_text(champion.task)}."
    return headline if interrupted else f"{headline} {checks_passed(champion)}".rstrip()


def _success_lines(champion: Champion) -> list[str]:
    record, verdict = champion.record["training"], champion.record["verdict"]["status"]
    score = score_from_data(record)
    line = f"Success {percent(score.success)} on {plural(score.episodes, 'fresh episode')}. Verdict: {verdict}."
    accuracy = accuracy_text(champion, score)
    return [line, f"  {accuracy}"] if accuracy else [line]
