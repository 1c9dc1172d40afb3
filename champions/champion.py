"""A champion: an agent with the task that it is for."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, Self

from memgp.engine import Score, Trace
from memgp.engine.objectives import objective_for
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.data import parse_document, to_json, typed
from memgp.engine.runtime.execution import TEST_EPISODES
from memgp.engine.runtime.program import Program
from memgp.engine.search.method import Method, method_of, methods_called
from memgp.tasks import Episode, InputError, Task
from memgp.tasks.answers_only import as_written
from memgp.tasks.checking.checks import require_usable
from memgp.tasks.errors import about, expect
from memgp.tasks.files import read_text, write_text
from memgp.tasks.registry import task_from_data, task_to_data
from memgp.tasks.task import is_built_in

from .description import KEY as DESCRIPTION
from .description import Description, described_task, description_data, keeps_built_in_name
from .front import Row, front_of
from .policy import Policy, policy_for
from .predicting import as_examples, predict
from .untaught import task_to_trace

FORMAT = 3
A_CHAMPION = "a Champion, such as load('copy-example')"
_SCORE_KEYS = ("success", "accuracy", "baseline", "rmse", "held_out", "mean_return", "return_std", "return_interval")


@dataclass(frozen=True)
class _Record:
    """The optional keys that memgp reads. Any others are kept as they are."""

    note: str = ""
    training: dict[str, Any] = field(default_factory=dict)
    verdict: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Champion:
    """`record` holds the file's other keys, such as `note`, `training` and `verdict`."""

    task: Task
    agent: Agent
    name: str = "champion"
    record: dict[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        require_usable(as_written(self.task))
        object.__setattr__(self, "task", method_of(self.agent).posed(self.task))

    @property
    def method(self) -> str:
        return self.agent.method

    @property
    def nodes(self) -> int:
        return self.agent.size

    @property
    def memories(self) -> list[str]:
        """The kinds of its memories, such as `["queue", "register"]`. The thesis's agent has `["list"]`."""
        return self.agent.memory_kinds(self.task)

    @cached_property
    def front(self) -> tuple[Row, ...]:
        """The best program of each size that its search found, smallest first. Each row has a `champion`."""
        return front_of(self)

    def formulas(self) -> dict[str, str]:
        return self.agent.formulas(self.task)

    def with_options(self, **options: Any) -> Self:
        """The same agent on its task with other options, such as a greater depth."""
        task = self.task.replace(**options)
        if task.input_names != self.task.input_names:
            raise InputError(
                f"{self.name} reads {len(self.task.input_names)} inputs, but {task} gives "
                f"{len(task.input_names)}. Keep the options that it was trained with."
            )
        return replace(self, task=task)

    def as_rules(self) -> Self:
        """A team that chose its memory, as a program of rules that acts alike."""
        rules = self.agent.as_rules(self.task)
        return self if rules is self.agent else self._acting_alike(rules)

    def renamed(self, **names: str) -> Self:
        """With new names for some of its memories, as in `renamed(register="total")`."""
        return self._acting_alike(self.agent.renamed_memories(names, self.task))

    def _acting_alike(self, agent: Agent) -> Self:
        """Its scores still hold. Its verdict may not, as a proof depends on the agent's form."""
        record = {key: value for key, value in self.record.items() if key != "verdict"}
        if changed_since_scored(self):
            record.pop("training", None)
        return replace(self, agent=agent, record=record)

    def with_data(self, data: Any, answers: Any = None, *, decimal: str | None = None) -> Self:
        """A champion of examples on others: a file, a DataFrame, or sequences and answers. Its test takes them all."""
        return replace(self, task=as_examples(self.task).with_data(data, answers, decimal))

    def predict(self, data: Any) -> list[Any]:
        """Its answers in the examples' own words: one for each row of a file or a DataFrame, or for each sequence."""
        return predict(self, data)

    def test(self, episodes: int | None = None, seed: int = 0) -> Score:
        """Success on fresh episodes: 1,000 of them, or fewer if they are very long."""
        return objective_for(self.task).test(self._pruned, episodes, seed)

    def trace(self, episode: Episode | None = None, seed: int = 0) -> Trace:
        """Every step of the given episode, or else of the seed's first test episode."""
        episode = test_episode(self.task, seed, 0) if episode is None else episode
        episode = self._as_met(episode)
        return Trace(self._program, task_to_trace(self.task, episode), episode)

    def _as_met(self, episode: Episode) -> Episode:
        expect(episode, Episode, "an Episode, such as parse_sequence(champion.task, text)")
        if episode.inputs.shape[1] != len(self.task.inputs):
            raise InputError(f"this episode is of another task than {self.task}. Take one from champion.task.")
        return objective_for(self.task).as_met_by(self._pruned, episode)

    def policy(self) -> Policy:
        """A fresh agent with `reset()` and `act(inputs)`, for a loop of your own.

        In an environment, `act` takes an observation and gives an action, both as the environment has them.
        """
        return policy_for(self._pruned, self.task)

    def save(self, path: str | Path) -> None:
        write_text(path, champion_text(self))

    @cached_property
    def _digest(self) -> str:
        identity, kind = _identity(self), type(self.task)
        # A subclass that keeps a built-in task's name is opened as that task, of which its verdict says nothing.
        if keeps_built_in_name(kind):
            identity["class"] = kind.__name__
        return sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]

    @cached_property
    def _program(self) -> Program:
        return self.agent.compile(self.task)

    @cached_property
    def _pruned(self) -> Program:
        return self._program.pruned()


def test_episode(task: Task, seed: int, index: int) -> Episode:
    """The episode at that position in a test with that seed."""
    return next(islice(task.episodes(max(index + 1, TEST_EPISODES.default), seed), index, None))


def _identity(champion: Champion) -> dict[str, Any]:
    agent = champion.agent
    return {"method": agent.method, "task": task_to_data(champion.task), agent.file_key: agent.to_data()}


def with_verdict(champion: Champion, status: str) -> Champion:
    record = champion.record | {"verdict": {"status": status, "digest": champion._digest}}
    if "training" in record and changed_since_scored(champion):
        record["training"] = {key: value for key, value in record["training"].items() if key not in _SCORE_KEYS}
    return replace(champion, record=record)


def changed_since_scored(champion: Champion) -> bool:
    """Whether the agent or the task differs from the one that the file's verdict and success are of."""
    digest = champion.record.get("verdict", {}).get("digest")
    return digest is not None and digest != champion._digest


def stored_verdict(champion: Champion) -> str | None:
    """The verdict in the file, unless the agent or the task was changed since. The code of a user's task may be."""
    verdict = champion.record.get("verdict", {})
    current = is_built_in(type(champion.task)) and verdict.get("digest") == champion._digest
    return verdict.get("status") if current else None


def derived(champion: Champion, agent: Agent, how: str) -> Champion:
    """A changed agent, which keeps its source's credit and not its scores."""
    note = f"{how.capitalize()} from {champion.name}. {champion.record.get('note', '')}".strip()
    return Champion(champion.task, agent, f"{champion.name}-{how}", {"note": note})


def champion_data(champion: Champion) -> dict[str, Any]:
    version = max(champion.agent.file_format, champion.task.first_format)
    return {"format": version, **_identity(champion), **champion.record, **description_data(champion.task)}


def champion_text(champion: Champion) -> str:
    return to_json(champion_data(champion), indent=1) + "\n"


def parse_champion(text: str, name: str) -> Champion:
    data = parse_document(text, "champion", FORMAT)
    method = _take_method(data)
    kind = method.agent
    task_data = _take(data, "task", 'such as {"name": "recall"}')
    agent_data = _take(data, kind.file_key, f"which holds the agent of method {kind.method}")
    with about(DESCRIPTION):
        description = typed(data.pop(DESCRIPTION), Description) if DESCRIPTION in data else None
    with about("task"):
        task_data = typed(task_data, dict[str, Any])
        task = described_task(task_data, description) if description else task_from_data(task_data)
    method.check_task(task)
    with about(kind.file_key):
        agent = kind.from_data(agent_data, method.posed(task))
    typed(data, _Record)
    return Champion(task, agent, name, data)


def _take_method(data: dict[str, Any]) -> Method:
    """Methods of one name are told apart by the key that holds the agent. In an older format, that key is a user's."""
    version, namesakes = data.pop("format"), methods_called(_take(data, "method", 'such as "trees"'))
    present = [method for method in namesakes if method.agent.file_key in data]
    known = [method for method in present if method.agent.file_format <= version]
    if len(known) > 1:
        keys = " and ".join(f'"{method.agent.file_key}"' for method in known)
        raise InputError(f"a champion has one agent, and this has {keys}. Remove one.")
    if present and not known:
        agent = present[0].agent
        raise InputError(f'format {version} has no key "{agent.file_key}". Set "format" to {agent.file_format}.')
    return known[0] if known else [method for method in namesakes if method.agent.file_format <= version][-1]


def _take(data: dict[str, Any], key: str, advice: str) -> Any:
    if key not in data:
        raise InputError(f'the key "{key}" is missing. Add it, {advice}.')
    return data.pop(key)


def read_champion(path: str | Path) -> Champion:
    text = read_text(path)
    with about(path):
        return parse_champion(text, Path(path).stem)
