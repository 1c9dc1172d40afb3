"""Every choice in the search for rules, as one record. docs/search.md has the same table."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from memgp.tasks import InputError, option
from memgp.tasks.errors import quoted, unknown
from memgp.tasks.options import Option, parse_assignments


def _weight(default: float, help: str) -> Any:
    return option(float(default), help, 0, 1000)


def _share(default: float, help: str) -> Any:
    return option(float(default), help, 0, 1)


@dataclass(frozen=True, kw_only=True)
class Tuning:
    # The mutations and the crossover, by weight.
    new_memory: float = _weight(12, "Add a memory, with a starting form and a place that reads it")
    new_rule: float = _weight(12, "Add a rule")
    delete_rule: float = _weight(8, "Delete a rule")
    move_rule: float = _weight(4, "Move a rule")
    change_guard: float = _weight(11, "Change a rule's guard")
    change_condition: float = _weight(4, "Give a rule another condition, or none")
    new_subtree: float = _weight(12, "Replace a subtree by a random one")
    wrap_node: float = _weight(13, "Put a function around a subtree")
    change_node: float = _weight(10, "Change a leaf or a function")
    hoist: float = _weight(6, "Replace a subtree by one of its parts")
    split_rule: float = _weight(5, "Copy a rule under another guard")
    change_target: float = _weight(1, "Let a rule write another memory")
    change_memory: float = _weight(3, "Change a memory's kind, start, modulus or capacity")
    deepen: float = _weight(3, "Turn a register into a pile: a write pushes, and a read may pop")
    copy_subtree: float = _weight(1.5, "Replace a subtree by another of the same program")
    crossover: float = _weight(4, "Take up to three rules from another program")
    further_change: float = option(0.4, "The odds of one more change after each", 0, 0.9)
    immigrants: float = _share(0.05, "The share of each generation that is new and random")

    # The starting forms of a new memory, by weight among those that suit its kind.
    form_random: float = _weight(4, "Any memory: one or two random rules")
    form_relay: float = _weight(1, "Any memory: a subtree passes through it")
    form_phases: float = _weight(16, "Any memory: it is written in one phase, and gives the output in the other")
    form_holder: float = _weight(1, "A register holds an input")
    form_counter: float = _weight(1, "A register counts, or sums an input")
    form_filter: float = _weight(4, "Where answers are real: a register is a weighted sum of itself and an input")
    form_switch: float = _weight(1, "A register flips or latches; a pile is popped under such a one")
    form_buffer: float = _weight(3, "A pile takes an input on some steps, and is popped on the others")
    form_nesting: float = _weight(2, "A pile saves a register on some steps, and restores it on others")
    form_tally: float = _weight(2, "A table counts an input's values")
    form_link: float = _weight(10, "A table stores an input under the one before it")

    # Selection.
    selection: str = option("lexicase", "How parents are chosen", choices=("lexicase", "tournament"))
    tournament_size: int = option(5, "Programs in a tournament", 1, 100)
    sample_episodes: int = option(64, "Episodes drawn for each generation", 8, 1024)
    size_cut: float = _share(0.5, "The share of selections that first drop programs larger than a random one")
    parsimony: float = _share(0.5, "The share of selections that end with the smaller of two survivors")

    # Lengths, sizes and restarts.
    curriculum: bool = option(True, "Begin with short episodes, and lengthen them as programs get better")
    curriculum_accuracy: float = _share(0.85, "The accuracy at which episodes get longer")
    first_nodes: int = option(20, "The size limit after a restart", 2, 500)
    generations_per_node: int = option(10, "Generations in which the size limit grows by one", 1, 10_000)
    patience: int = option(25, "Generations without progress before a restart, times 1, 2, 1, 4...", 1, 1_000_000)
    progress: float = _share(0.03, "The share by which a restart's least loss must fall, to count as progress")
    focus: float = _share(0.5, "The share of restarts with registers alone, or with the kinds that did far better")
    fewer_kinds: bool = option(True, "Let each restart draw which kinds of memory it may use")
    revisits: float = _share(0.3, "The share of restarts that begin from the front, with every kind of memory")
    prefix_cases: float = _share(0.5, "The share of restarts in which an answer counts only if all before it are right")
    delays: bool = option(True, "On examples and recorded rewards, first try the delays of every input")
    novelty: bool = option(True, "Where all live returns are equal, select for reaching rare observations")

    # Examples, and real answers.
    settle: int = option(800, "On examples, the generations without a better pick after which a run ends", 1, 10**9)
    fitted: float = _share(0.05, "Where answers are real, the share of programs whose constants are fitted")

    # After a solution.
    minimise: float = option(3.0, "Generations for each node that may pass without a smaller solution", 0, 1000)
    second_try: int = option(80, "Generations of a new search for a smaller solution, or more if large", 0, 1_000_000)

    def __post_init__(self) -> None:
        for name, rule in self.rules().items():
            object.__setattr__(self, name, rule.read(name, getattr(self, name)))

    def __str__(self) -> str:
        """What differs from the defaults, as `--set` takes it."""
        values = {
            name: getattr(self, name) for name, rule in self.rules().items() if getattr(self, name) != rule.default
        }
        return " ".join(
            f"{name}={value:g}" if type(value) is float else f"{name}={value}".lower() for name, value in values.items()
        )

    @classmethod
    def rules(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in fields(cls)}


def read_tuning(value: object) -> Tuning:
    """From a mapping, or from NAME=VALUE pairs in a list or a text."""
    if isinstance(value, Tuning):
        return value
    if isinstance(value, str):
        value = value.replace(",", " ").split()
    if isinstance(value, list | tuple):
        for pair in map(str, value):
            if "=" not in pair:
                raise InputError(f"set takes NAME=VALUE, such as {next(iter(Tuning.rules()))}=0, not {quoted(pair)}.")
        value = parse_assignments(map(str, value))
    if not isinstance(value, Mapping):
        raise InputError(f"set takes names with their values, such as {{'size_cut': 0}}, not {quoted(value)}.")
    for name in value:
        if name not in Tuning.rules():
            raise unknown("setting of the search", name, Tuning.rules())
    return Tuning(**value)
