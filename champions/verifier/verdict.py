"""`verify`: first try for a proof, then for the shortest failure, then sample."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from memgp.engine import Trace
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.program import Program
from memgp.engine.search.reviewer import Review
from memgp.tasks import Episode, Task
from memgp.tasks.errors import expect
from memgp.tasks.series.forecast import Forecast

from ..champion import A_CHAMPION, Champion
from .cause import cause_at
from .machine import Automaton, Machine, OverBudget, has_automaton
from .noise import GRID_POINTS, NoiseInterval, failing_intervals, noise_samples
from .proof import closes_without_mistake
from .search import first_failure, own_episodes, search_by_size, shrink, sized_episodes

# A state that doubles overflows at length 1024, and one that halves reaches 0 at 1075.
EVERY_LENGTH = 1200
_BLOW_UP_DEVIATIONS = 5


class _Effort(NamedTuple):
    states: int
    proof_steps: int
    search_steps: int
    every_length: int
    samples: int
    long_sizes: tuple[int, ...]


THOROUGH = _Effort(6000, 300_000, 60_000, EVERY_LENGTH, 20, (50, 100, 300, EVERY_LENGTH, 10_000, 100_000))
_QUICK = _Effort(300, 60_000, 3000, 30, 2, (100, EVERY_LENGTH))


@dataclass(frozen=True)
class Counterexample:
    """`size` is the depth or length, and `step` counts from 0. `shortest` says that no smaller size fails."""

    episode: Episode
    size: int
    step: int
    kind: str
    cause: str
    shortest: bool


@dataclass(frozen=True)
class Verdict:
    """`status` is proven, fails or unknown. `message` says within which options, or what was covered."""

    status: str
    message: str
    counterexample: Counterexample | None = None
    noise_intervals: tuple[NoiseInterval, ...] = ()


def verify(champion: Champion) -> Verdict:
    """Prove the champion right at every depth or length, or find its shortest failing episode."""
    expect(champion, Champion, A_CHAMPION)
    return _examine(champion.agent.compile(champion.task).pruned(), champion.task, THOROUGH)


def check_for_training(task: Task, agent: Agent) -> Review:
    """A quick `verify`. Where no proof is possible, an agent that cannot be faulted is accepted."""
    verdict = _examine(agent.compile(task).pruned(), task, _QUICK)
    if verdict.counterexample:
        return Review(False, verdict.counterexample.episode)
    return Review(verdict.status == "proven" or not provable(task))


def provable(task: Task) -> bool:
    return has_automaton(task) and not task.noise_bound


def other_options(task: Task) -> str:
    options = {name: value for name, value in task.options.items() if name not in (task.size_option, "train_length")}
    words = [
        name if value is True else f"{name} {value}"
        for name, value in options.items()
        if value is not False and (name, value) not in (("fitness", "actions"), ("noise", 0))
    ]
    return f", with {', '.join(words).replace('_', ' ')}" if words else ""


def _examine(program: Program, task: Task, effort: _Effort) -> Verdict:
    if isinstance(task, Forecast):
        return _examine_forecast(program, task)
    unit = task.size_option or "size"
    scanned = bool(task.noise_bound) and program.stateless
    intervals = failing_intervals(program, task) if scanned else []
    noise = noise_samples(task, intervals)
    covered, failing, closed = 0, None, False
    obstacle = "The task has no automaton to explore"
    if has_automaton(task):
        machine = Machine(program, effort.states)
        try:
            closed = closes_without_mistake(task, machine, Automaton(task, effort.proof_steps, noise))
            obstacle = "The agent departs from the teacher's use of its memory in a way that the proof does not cover"
        except OverBudget:
            obstacle = f"The states did not close within {effort.states:,} states or {effort.proof_steps:,} steps"
        if closed and provable(task):
            states = f"its {machine.states:,} states close" if machine.states > 1 else "it keeps no state"
            return Verdict("proven", f"Right at every {unit}{other_options(task)}: {states}, and no step is wrong.")
        if task.one_episode_per_size:
            every = sized_episodes(task, ((size, 1) for size in range(1, effort.every_length + 1)))
            failing = first_failure(program, task, every)
            covered = failing.size - 1 if failing else effort.every_length
        elif not closed:
            machine.most_states += effort.states
            covered, failing = search_by_size(task, machine, Automaton(task, effort.search_steps, noise))
    longest = 0
    if failing is None:
        small = [(size, effort.samples) for size in range(covered + 1, 31)]
        limit = None if task.one_episode_per_size else EVERY_LENGTH
        long = [(size, 2) for size in effort.long_sizes if covered < size <= (limit or size)]
        sampled = [
            *chain(
                sized_episodes(task, small), own_episodes(task, 10 * effort.samples), sized_episodes(task, long, 10_000)
            )
        ]
        longest = max(episode.size for episode in sampled)
        if failing := first_failure(program, task, sampled):
            failing = shrink(program, task, failing, covered)
    exact = covered if scanned or not task.noise_bound else 0
    if failing:
        return _failure(Trace(program, task, failing), None, exact, tuple(intervals))
    checked = [f"every episode up to {unit} {covered:,}"] if covered and not task.noise_bound else []
    if task.noise_bound:
        obstacle = "The noise is continuous, and sampling proves nothing"
        checked += [f"{GRID_POINTS:,} noise values across ±{task.noise_bound:g} with each head"] * (
            scanned and not intervals
        )
    checked.append(f"random episodes up to {unit} {longest:,}")
    return Verdict("unknown", f"{obstacle}. No mistake in: {'; '.join(checked)}{other_options(task)}.")


def _failure(trace: Trace, step: int | None, covered: int, intervals: tuple[NoiseInterval, ...] = ()) -> Verdict:
    step, size, unit = (
        trace.mistakes[0] if step is None else step,
        trace.episode.size,
        trace.task.size_option or "length",
    )
    kind, cause = cause_at(trace, step)
    shortest = size == covered + 1
    message = f"{'First fails' if shortest else 'Fails'} at {unit} {size:,}, step {step + 1:,}: {cause}."
    if covered and not shortest:
        message += f" Every {unit} up to {covered:,} is right; one in between may fail too."
    if intervals:
        message += f" Noise that it does not ignore: {'; '.join(map(str, intervals))}."
    return Verdict("fails", message, Counterexample(trace.episode, size, step, kind, cause, shortest), intervals)


def _examine_forecast(program: Program, task: Forecast) -> Verdict:
    """Every forecast has errors, so only a blow-up counts as a failure."""
    trace = Trace(program, task, next(task.episodes(1)))
    limit = _BLOW_UP_DEVIATIONS * max(task.variance**0.5, float(task.series.std()))
    blown = np.flatnonzero(~(np.abs(trace.answers - trace.episode.answers)[:-1] <= limit))
    if len(blown):
        step = int(blown[0])
        return _failure(Trace(program, task, task.from_rows(trace.episode.inputs[: step + 2])), step, step + 1)
    return Verdict(
        "unknown",
        f"The inputs are continuous, so there is no proof. It does not blow up on these {len(trace):,} values: "
        f"no forecast is off by {_BLOW_UP_DEVIATIONS} standard deviations.",
    )
