"""Whether a task's word about its episodes counts. Nothing else in the verifier takes that word unchecked.

`moves` and `one_episode_per_size` describe the episodes of the class that wrote them. A subclass inherits them, but
if it changes anything that they may rest on, they describe another task.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from memgp.tasks import Episode, InputError, Task
from memgp.tasks.episode import Move
from memgp.tasks.strings import MachineTask, StringTask
from memgp.tasks.strings.machine import MACHINE_PARTS
from memgp.tasks.strings.piles import PileMachine
from memgp.tasks.task import is_built_in
from memgp.tasks.teacher import ListMemory

from .sampling import sized_episodes, spot_checks

_ONLY_FOR_DISPLAY = {"name", "sequence_hint", "show_item", "from_words", "from_rows"}
_ONLY_FOR_DISPLAY |= {"symbol_names", "answer_names", "lexicon"}
_STRINGS_DISPLAY = {"level", "signs", "separators", "show_symbol"}
# Every task class gets many special methods as a dataclass. Only these can change its episodes.
_SPECIAL_METHODS_THAT_MATTER = {"__post_init__", "__getattribute__"}


class Trust(NamedTuple):
    """`doubt` says why there can be no proof, and is empty if there can.

    `exact` says that the automaton's paths of a size are that size's episodes, and no more. Samples cannot show that,
    so it holds for memgp's own automata alone.
    """

    doubt: str = ""
    exact: bool = False


def trust_in(task: Task) -> Trust:
    author = _author(task, "moves")
    if type(task).moves is Task.moves:
        return Trust("The task has no automaton to explore")
    if changed := _changes(task, author):
        return Trust(f"The task changes {', '.join(changed[:3])}, so the automaton of {author.__name__} does not count")
    if is_built_in(author):
        return Trust(exact=True)
    if unmodelled := _unmodelled(task):
        return Trust(f"The proof does not model {unmodelled}")
    for episode in spot_checks(task, 5, 10_000):
        if (step := _first_step_off_the_automaton(task, episode)) is not None:
            return Trust(f"The task's moves do not allow step {step + 1:,} of one of its own episodes")
    return Trust()


def trusted_machine(task: Task) -> MachineTask | None:
    """The task, if its episodes are drawn from the very state machine that its moves describe."""
    return task if isinstance(task, MachineTask) and trust_in(task).exact else None


def trusted_pile_machine(task: Task) -> PileMachine | None:
    """The task's machine with a stack or a queue, if memgp wrote both it and the episodes."""
    if not isinstance(task, StringTask):
        return None
    author = _author(task, "pile_machine")
    return task.pile_machine if is_built_in(author) and not _changes(task, author) else None


def one_episode_per_size(task: Task) -> bool:
    """Whether one run settles a size."""
    author = _author(task, "one_episode_per_size")
    if not task.one_episode_per_size or not task.size_option or _changes(task, author):
        return False
    return is_built_in(author) or all(_alike(task, sized_episodes(task, [(size, 10)])) for size in range(1, 11))


def _author(task: Task, claim: str) -> type:
    return next(kind for kind in type(task).__mro__ if claim in vars(kind))


def _changes(task: Task, author: type) -> list[str]:
    """What the task's class replaces of the author's. New names are harmless: the author's code cannot use them."""
    heirs = [kind for kind in type(task).__mro__ if kind not in author.__mro__]
    # A mixin that writes `moves` is no task itself, so all that the task is counts as a change.
    names = {name for kind in heirs for name in vars(kind) if hasattr(author, name) or not issubclass(author, Task)}
    return sorted(name for name in names if not _harmless(task, author, name))


def _harmless(task: Task, author: type, name: str) -> bool:
    if name.startswith("__"):
        return name not in _SPECIAL_METHODS_THAT_MATTER
    if issubclass(author, Task) and (rule := author.rules().get(name)):
        value = getattr(task, name)
        try:
            return bool(rule.read(name, value) == value)
        except InputError:
            return False
    if author is MachineTask and name in MACHINE_PARTS:
        return True
    # A user's own class may mean anything by the names with which memgp's string tasks are shown.
    return name in _ONLY_FOR_DISPLAY or (is_built_in(author) and name in _STRINGS_DISPLAY)


def _unmodelled(task: Task) -> str:
    if task.noise_bound:
        return "the noise of a task of your own"
    if task.answers_per_step > 1:
        return "several answers on a step"
    if "tail" in task.list_ends:
        return "the tail of the list as an input"
    if task.uses_list and not task.judges_actions and (task.list_ends or task.answer != "popped"):
        return "the head of the list when only the answers are judged"
    return ""


def _first_step_off_the_automaton(task: Task, episode: Episode) -> int | None:
    places: set[Hashable] = {None}
    teacher = ListMemory()
    for step in range(len(episode)):
        offered = (move for place in places for move in task.moves(place, None))
        places = {move.to for move in offered if _models(task, move, episode, step, teacher)}
        if not places:
            return step
        popped = teacher.act(int(episode.actions[step]), float(episode.items[step]))
        answer = float(episode.answers[step])
        if task.uses_list and not task.judges_actions and not np.isnan(answer) and answer != popped:
            return step
    return None


def _models(task: Task, move: Move, episode: Episode, step: int, teacher: ListMemory) -> bool:
    """Whether the move tells the proof all that the agent meets, and is judged by, on this step."""
    if list(move.step.inputs) != episode.inputs[step].tolist():
        return False
    if not task.uses_list:
        return bool(np.isnan(episode.answers[step]) or move.step.answer == episode.answers[step])
    if move.step.action != episode.actions[step]:
        return False
    if task.list_ends:
        return (move.held or 0.0,) == teacher.ends(task.list_ends)
    return task.judges_actions or (move.held is None) == (not teacher.items)


def _alike(task: Task, episodes: Iterable[Episode]) -> bool:
    def as_met(episode: Episode) -> bytes:
        parts = [episode.inputs, episode.actions]
        if task.list_ends or not task.judges_actions:
            parts += [episode.items, episode.all_answers]
        return b"".join(part.tobytes() for part in parts)

    return len({as_met(episode) for episode in episodes}) <= 1
