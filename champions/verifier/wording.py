"""A verdict's message."""

from collections.abc import Sequence

from memgp.engine.memories.choosable import MAX_ITEMS
from memgp.tasks import Episode, Task

from .noise import NoiseInterval
from .sampling import has_sizes


def other_options(task: Task) -> str:
    """The options within which a claim about every size holds."""
    words = []
    for name, value in task.options.items():
        unremarkable = value is False or (name, value) in (("fitness", "actions"), ("noise", 0))
        if name not in (task.size_option, "train_length") and not unremarkable:
            words.append(name if value is True else f"{name} {value}")
    return f", with {', '.join(words).replace('_', ' ')}" if words else ""


def everywhere(task: Task) -> str:
    """What a proof covers. A task whose episodes have one length gets no word about others."""
    return f"every {task.size_option}" if has_sizes(task) else "every episode"


def proven_message(task: Task, states: int, own_automaton: bool) -> str:
    closing = f"its {states:,} states close" if states > 1 else "it keeps no state"
    where = f"at every {task.size_option}" if has_sizes(task) else "on every episode"
    message = f"Right {where}{other_options(task)}: {closing}, and no step is wrong."
    if task.noise_bound:
        message += " That holds for every noise value that the task can draw."
    if own_automaton:
        message += " The proof rests on the task's own moves, which allowed every episode that was sampled."
    return message


def lock_step_message(task: Task, kind: str, longest: int) -> str:
    holds = f"the most that a {kind} holds" if longest == MAX_ITEMS else f"where its {kind} is full"
    return (
        f"Right at every {task.size_option} up to {longest:,}, {holds}{other_options(task)}: "
        f"it pushes and pops in step with the task's own {kind}, and no item on top gives a wrong answer."
    )


def what_was_checked(task: Task, covered: int, covering: Sequence[Episode], sampled: Sequence[Episode]) -> str:
    """Every episode up to the size `covered`, the covering ones, and random ones."""
    of_machine = [f"{len(covering):,} covering episodes"] if covering else []
    sizes = [episode.size for episode in sampled if not episode.size_counts_steps]
    if not sizes or not has_sizes(task):
        fewest, most = min(map(len, sampled)), max(map(len, sampled))
        steps = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
        return "; ".join([*of_machine, f"{len(sampled):,} random episodes of {steps} step{'s' * (most > 1)}"])
    every = [f"every episode up to {task.size_option} {covered:,}"] if covered else []
    at_random = [f"random episodes up to {task.size_option} {max(sizes):,}"] if max(sizes) > covered else []
    return "; ".join([*every, *of_machine, *at_random])


def unknown_message(task: Task, obstacle: str, checked: str) -> str:
    return f"{obstacle}. No mistake in: {checked}{other_options(task)}."


def failure_message(
    task: Task,
    episode: Episode,
    step: int,
    cause: str,
    *,
    shortest: bool,
    covered: int,
    intervals: tuple[NoiseInterval, ...],
) -> str:
    unit, sized = task.size_option, has_sizes(task)
    if sized and not episode.size_counts_steps:
        opening = "First fails" if shortest else "Fails"
        message = f"{opening} at {unit} {episode.size:,}, step {step + 1:,}: {cause}."
    else:
        message = f"Fails at step {step + 1:,} of an episode of {len(episode):,} steps: {cause}."
    if sized and covered and not shortest:
        message += f" Every {unit} up to {covered:,} is right; one in between may fail too."
    if intervals:
        message += f" Noise that it does not ignore: {'; '.join(map(str, intervals))}."
    return message
