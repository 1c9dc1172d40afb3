"""A verdict's message."""

from memgp.engine.memories.choosable import MAX_ITEMS
from memgp.tasks import Task

from .noise import NoiseInterval


def other_options(task: Task) -> str:
    """The options within which a claim about every size holds."""
    words = []
    for name, value in task.options.items():
        unremarkable = value is False or (name, value) in (("fitness", "actions"), ("noise", 0))
        if name not in (task.size_option, "train_length") and not unremarkable:
            words.append(name if value is True else f"{name} {value}")
    return f", with {', '.join(words).replace('_', ' ')}" if words else ""


def proven_message(task: Task, states: int, own_automaton: bool) -> str:
    closing = f"its {states:,} states close" if states > 1 else "it keeps no state"
    message = f"Right at every {task.size_option or 'size'}{other_options(task)}: {closing}, and no step is wrong."
    if task.noise_bound:
        message += " That holds for every noise value that the task can draw."
    if own_automaton:
        message += " The proof rests on the task's own moves, which allowed every episode that was sampled."
    return message


def lock_step_message(task: Task, kind: str) -> str:
    return (
        f"Right at every {task.size_option} up to {MAX_ITEMS:,}, the most that a {kind} holds{other_options(task)}: "
        f"it pushes and pops in step with the task's own {kind}, and no item on top gives a wrong answer."
    )


def unknown_message(task: Task, obstacle: str, covered: int, longest: int) -> str:
    unit = task.size_option or "size"
    checked = f"random episodes up to {unit} {longest:,}"
    if covered:
        every = f"every episode up to {unit} {covered:,}"
        checked = f"{every}; {checked}" if longest > covered else every
    return f"{obstacle}. No mistake in: {checked}{other_options(task)}."


def failure_message(
    task: Task, size: int, step: int, cause: str, *, shortest: bool, covered: int, intervals: tuple[NoiseInterval, ...]
) -> str:
    unit = task.size_option or "length"
    opening = "First fails" if shortest else "Fails"
    message = f"{opening} at {unit} {size:,}, step {step + 1:,}: {cause}."
    if covered and not shortest:
        message += f" Every {unit} up to {covered:,} is right; one in between may fail too."
    if intervals:
        message += f" Noise that it does not ignore: {'; '.join(map(str, intervals))}."
    return message
