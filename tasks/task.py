"""What every task is: named inputs, options, and a way to draw episodes."""

import dataclasses
import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from numbers import Integral
from typing import Any, ClassVar, Literal, Self, dataclass_transform

import numpy as np

from .answers import answer_table
from .episode import MAX_STEPS, Episode, Floats, Move, Step
from .errors import InputError, quoted, unknown
from .lexicon import Alphabet, Lexicon, Names, answer_names_problem, symbol_names_problem
from .options import Option, Span, option
from .teacher import Action, ListMemory

Purpose = Literal["test", "training", "validation", "curve"]
STREAMS = {"test": 0, "training": 1, "validation": 2, "curve": 3}
A_TASK = "a task, such as Copy(), make_task('copy') or Environment(YourClass)"
SEED = Option(0, "Seed of the random draws", 0, 2**63 - 1)
_LIST_STEP = "Step(inputs, action, item), with an Action, one number as the item, and"
_PLAIN_STEP = "Step(inputs) or Step(inputs, answer=...), with"

# Every class of task in this process, oldest first, by which a saved champion finds its own.
defined_types: list[type["Task"]] = []


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _Options:
    """Makes each subclass a frozen dataclass whose fields are checked options."""

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for name, rule in self.rules().items():
            object.__setattr__(self, name, rule.read(name, getattr(self, name)))

    @classmethod
    @cache
    def rules(cls) -> dict[str, Option]:
        return {f.name: f.metadata.get("option", Option(f.default)) for f in dataclasses.fields(cls)}


class Task(_Options):
    """A source of episodes. A subclass sets `name` and `inputs`, declares options, and writes `steps`."""

    name: ClassVar[str] = ""
    # What the agent reads after the task's own inputs: any of "head", "tail", "state", in that order.
    feedback: ClassVar[tuple[str, ...]] = ()
    # Where the answer is: the item "popped", the list's "head_sign", or an "output" and no list at all.
    answer: ClassVar[str] = "output"
    # The option that makes episodes longer.
    size_option: ClassVar[str | None] = None
    # How a user types a sequence, for prompts and errors.
    sequence_hint: ClassVar[str] = ""
    # How many answers are possible, counting from 0. An agent's output is then rounded, modulo this number.
    classes: ClassVar[int | None] = None
    # How many numbers a step that asks wants. With more than one, `Step.answer` is a tuple of them.
    answers_per_step: ClassVar[int] = 1
    # For each input whose values stand for names, those names. And a name for each class.
    symbol_names: ClassVar[Mapping[str, Names]] = {}
    answer_names: ClassVar[Sequence[str]] = ()
    # How many of the list's items a line of text has room for, as `show_item` writes them.
    items_in_a_line: ClassVar[int] = 8
    # The method that learns it unless another is asked for.
    usual_method: ClassVar[str] = "trees"
    # The oldest format of champions and checkpoints that can hold it.
    first_format: ClassVar[int] = 1

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        defined_types.append(cls)

    @property
    def inputs(self) -> tuple[str, ...]:
        raise InputError(f"task {self.name} must name its inputs, such as inputs = ('symbol',).")

    def steps(self, rng: np.random.Generator) -> Iterable[Step]:
        """One random episode. Draw from `rng` alone, so that a seed repeats it."""
        raise InputError(f"task {self.name} must have a method steps(self, rng).")

    @property
    def why_no_episodes(self) -> str:
        """Empty, but for a task that is known only from a champion's file."""
        return ""

    @property
    def uses_list(self) -> bool:
        return self.answer != "output"

    @property
    def judges_actions(self) -> bool:
        """Whether a mistake is a wrong action, rather than a wrong answer."""
        return False

    @property
    def wants(self) -> str:
        """What an agent is judged on: "actions", "answers", "examples", a "forecast" or "reward"."""
        return "actions" if self.judges_actions else "answers"

    @property
    def class_count(self) -> int | None:
        """`classes`, where it counts answers. A task with a list, or an older one, may mean something else by it."""
        counts = isinstance(self.classes, Integral) and self.classes >= 2 and not self.uses_list
        return int(self.classes or 0) if counts else None

    @property
    def name_problems(self) -> dict[str, str]:
        """Why a declaration of names is left out of the lexicon, by its attribute. It may mean something else."""
        problems = {
            "symbol_names": symbol_names_problem(self.symbol_names, tuple(self.inputs)),
            "answer_names": answer_names_problem(self.answer_names, self.class_count),
        }
        return {attribute: problem for attribute, problem in problems.items() if problem}

    @cached_property
    def lexicon(self) -> Lexicon:
        """Read it with `lexicon_of`, as a user's class may have a `lexicon` of its own."""
        return self._declared_lexicon

    @cached_property
    def _declared_lexicon(self) -> Lexicon:
        problems = self.name_problems
        named = {} if "symbol_names" in problems else self.symbol_names
        alphabets = [Alphabet.named(named[name]) if name in named else Alphabet() for name in self.inputs]
        return Lexicon(tuple(alphabets), () if "answer_names" in problems else tuple(self.answer_names))

    @property
    def output_count(self) -> int:
        """How many numbers an agent gives on each step."""
        return int(self.answers_per_step)

    @property
    def usual_memory(self) -> str:
        """The memory that a team of trees gets unless another is asked for."""
        needs_rules = self.class_count or self.answers_per_step != 1 or (self.has_real_answers and not self.feedback)
        return "auto" if needs_rules else "list"

    @property
    def has_real_answers(self) -> bool:
        """Whether an answer is a quantity, of which a near miss is worth something."""
        return self.wants == "answers" and self.tolerance > 0 and not self.class_count

    @property
    def training_limit(self) -> int | None:
        """The largest size that may reach a search, by validation or by the verifier too, if there is one."""
        return None

    @property
    def budget_factor(self) -> int:
        """How many times the usual number of generations a team of trees gets."""
        return 1

    @property
    def tolerance(self) -> float:
        """How far an output may be from the answer and still be right."""
        return 0.0

    @property
    def input_names(self) -> tuple[str, ...]:
        return (*self.inputs, *self.feedback)

    @property
    def list_ends(self) -> tuple[str, ...]:
        """The ends of the list that the task lets an agent read."""
        return tuple(name for name in self.feedback if name != "state")

    @property
    def options(self) -> dict[str, Any]:
        """Every option, as a champion file holds it."""
        return {name: _stored(getattr(self, name)) for name in self.rules()}

    @property
    def checkpoint_options(self) -> dict[str, Any]:
        """All that a checkpoint needs to make the task again."""
        return self.options

    @property
    def short_name(self) -> str:
        """What its champions are named after."""
        return self.name

    def replace(self, **options: Any) -> Self:
        """The same task with some options changed."""
        for name in options.keys() - self.rules().keys():
            raise unknown(f"option of {self.name}", name, self.rules())
        return dataclasses.replace(self, **options)

    def sized(self, size: int) -> Self:
        return self.replace(**{self.size_option: size}) if self.size_option else self

    def __str__(self) -> str:
        words = [self.name]
        for name, rule in self.rules().items():
            value = getattr(self, name)
            if name == self.size_option or value != rule.default:
                label = name.replace("_", " ")
                words.append(label if value is True else f"{label} {value}")
        return ", ".join(words)

    def episode(self, rng: np.random.Generator) -> Episode:
        size = getattr(self, self.size_option) if self.size_option else None
        return self.teach(self.steps(rng), size if isinstance(size, int) else None)

    def episodes(self, count: int, seed: int = 0, purpose: Purpose = "test") -> Iterator[Episode]:
        """`count` episodes. Each purpose has its own stream, so a test never meets what was trained on."""
        rng = stream_of(purpose, seed)
        if is_built_in(type(self)):
            return (self.episode(rng) for _ in range(count))
        return (check_shapes(self, self.episode(rng)) for _ in range(count))

    def teach(self, steps: Iterable[Step], size: int | None = None) -> Episode:
        """The episode of these steps. On a list task, the right answers are those of the teacher's list."""
        rows = list(islice(steps, MAX_STEPS + 1))
        if not 0 < len(rows) <= MAX_STEPS:
            raise InputError(f"an episode of {self.name} must have from 1 to {MAX_STEPS:,} steps.")
        try:
            inputs = np.array([row.inputs for row in rows], float).reshape(len(rows), len(self.inputs))
            actions = np.array([Action(row.action) for row in rows], np.int64)
            items = np.array([row.item for row in rows], float).reshape(len(rows))
        except (ValueError, TypeError, AttributeError, OverflowError):
            form = _LIST_STEP if self.uses_list else _PLAIN_STEP
            raise InputError(
                f"each step of {self.name} must be {form} a number for each of: {', '.join(self.inputs)}."
            ) from None
        memory = ListMemory()
        answers = answer_table(self.name, [self.right_answer(row, memory) for row in rows], self.answers_per_step)
        episode = Episode(inputs, items, actions, answers[:, 0].copy(), size or len(rows))
        episode.size_counts_steps = not size
        if self.answers_per_step > 1:
            episode.further_answers = answers[:, 1:].copy()
        return episode

    def right_answer(self, step: Step, teacher: ListMemory) -> Any:
        """Let the teacher take the step, and give the answer that it asks for, or NaN."""
        if not self.uses_list:
            return step.answer
        answer = teacher.answer(self.answer, teacher.act(step.action, step.item))
        return math.nan if answer is None or step.action == Action.NO_OP else answer

    def from_rows(self, rows: Floats) -> Episode:
        """The episode whose inputs are these rows, one for each step.

        Unless a subclass works out what is right, nothing is wanted, and a push stores the last input.
        """
        steps = len(rows)
        items = rows[:, -1].copy() if self.inputs else np.zeros(steps)
        episode = Episode(rows, items, np.full(steps, int(Action.NO_OP)), np.full(steps, math.nan), steps)
        episode.is_taught = False
        if self.answers_per_step > 1:
            episode.further_answers = np.full((steps, self.answers_per_step - 1), math.nan)
        return episode

    def from_text(self, text: str) -> Episode | None:
        """The episode of a shorthand in which brackets are symbols, or None."""
        return None

    def from_words(self, words: Sequence[str]) -> Episode | None:
        """The episode that the task's shorthand spells, or None if the words are not in it."""
        return None

    def moves(self, place: Hashable, size: int | None) -> Iterable[Move]:
        """The steps that can follow `place` (None at the start), for `verify`. No moves, no proof.

        With a size, the paths are the episodes of that size. With None, counts are forgotten:
        the places are few, and the paths include every episode of every size.
        """
        return ()

    def covering_episodes(self, largest: int | None = None) -> Sequence[Episode]:
        """Real episodes that reach every corner of the task, however rare, up to the size `largest`. Smallest first.

        Training, `verify` and `simplify` try them besides random ones. A task with no machine has none.
        """
        return ()

    @property
    def noise_bound(self) -> float:
        return 0.0

    @property
    def one_episode_per_size(self) -> bool:
        """Whether all episodes of a size look alike to an agent, so that one run settles that size."""
        return False

    def show_item(self, item: float) -> str:
        return lexicon_of(self).answer_name(item) or f"{item:.3g}"

    def meaning_of(self, inputs: Sequence[float]) -> str:
        """What a step's inputs stand for, if their numbers do not say it."""
        return ""

    def show_action(self, outputs: Sequence[float]) -> str | None:
        """What these outputs do in an environment. None where they are answers."""
        return None

    def _limit_steps(self, most: int) -> None:
        if most > MAX_STEPS:
            raise InputError(f"an episode of {self.name} would have up to {most:,} steps; the limit is {MAX_STEPS:,}.")


class ListTask(Task):
    """A task solved by pushing to and popping from a list."""

    answer = "popped"
    fitness: str = option(
        "actions", "Score the teacher's actions, or the answers alone", choices=("actions", "outcome")
    )

    @property
    def judges_actions(self) -> bool:
        return self.fitness == "actions"


def lexicon_of(task: Task) -> Lexicon:
    return task._declared_lexicon


def stream_of(purpose: Purpose, seed: int) -> np.random.Generator:
    if purpose not in STREAMS:
        raise unknown("purpose", purpose, STREAMS)
    return np.random.default_rng([STREAMS[purpose], SEED.read("seed", seed)])


def is_built_in(kind: type) -> bool:
    """Whether this class of task is memgp's own, whose code a user cannot have changed."""
    return kind.__module__.startswith("memgp.tasks.")


def check_shapes(task: Task, episode: Episode) -> Episode:
    """The episode, if its arrays fit each other and the task. The compiled executor takes that on trust."""
    if not isinstance(episode, Episode):
        raise InputError(f"{task.name} gave {quoted(episode)} as an episode. Return self.teach(steps), or an Episode.")
    for name in ("actions", "inputs", "items", "answers"):
        values = getattr(episode, name)
        if not isinstance(values, np.ndarray) or values.dtype.kind not in "biuf":
            raise InputError(f"the {name} of an episode of {task.name} must be a numpy array of numbers.")
        steps = episode.actions.size
        wanted = (steps, len(task.inputs)) if name == "inputs" else (steps,)
        if values.shape != wanted:
            raise InputError(
                f"the {name} of an episode of {task.name} have the shape {values.shape}, where its actions and "
                f"the names of its inputs call for {wanted}. Give each array one row for each step."
            )
    if not 0 < len(episode) <= MAX_STEPS:
        raise InputError(f"an episode of {task.name} must have from 1 to {MAX_STEPS:,} steps.")
    if task.answers_per_step > 1 or episode.further_answers is not None:
        _check_further_answers(task, episode)
    if not is_built_in(type(task)) and (classes := task.class_count):
        for answers in episode.all_answers.T:
            _check_classes(task, answers, classes)
    return episode


def _check_further_answers(task: Task, episode: Episode) -> None:
    further, wanted = episode.further_answers, (len(episode), task.answers_per_step - 1)
    if not isinstance(further, np.ndarray) or further.dtype.kind not in "biuf" or further.shape != wanted:
        raise InputError(
            f"answers_per_step of {task.name} is {task.answers_per_step}, so the further_answers of its episode must "
            f"be a numpy array of the shape {wanted}. Subclass Task and write `steps`, or return self.teach(steps)."
        )
    missing = np.isnan(episode.all_answers)
    for step in np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1)):
        raise InputError(f"step {step + 1} of {task.name} gives only some of its answers. Give all of them, or none.")


def _check_classes(task: Task, answers: Floats, classes: int) -> None:
    outside = ~np.isnan(answers) & ((answers < 0) | (answers >= classes) | (answers != np.floor(answers)))
    for step in np.flatnonzero(outside):
        raise InputError(
            f"step {step + 1} of {task.name} asks for the answer {answers[step]:g}, outside its {classes} classes. "
            f"Give a whole number from 0 to {classes - 1}, or change classes."
        )


def _stored(value: Any) -> Any:
    if isinstance(value, Span):
        return value.low if value.low == value.high else str(value)
    if isinstance(value, np.generic):
        return value.item()
    return list(value) if isinstance(value, tuple) else value
