"""The primitive set: the functions, constants, memories and guards from which a search builds programs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from memgp.tasks import Task
from memgp.tasks.environments.base import as_reward_task
from memgp.tasks.episode import Floats

from ...functions.builtin import FUNCTIONS, OP_OF
from ...functions.own import known_function
from ...memories import CHOOSABLE_KINDS, Choosable, Register
from ...memories.choosable import MAX_MEMORIES, MAX_MODULUS
from ...rules.listing import Listing
from ...rules.syntax import Call
from ...runtime.names import names_of
from ...search.ops import functions_in
from ...search.settings import Settings
from .channels import channels_of

# By how often each is drawn.
_WHOLE_CONSTANTS = {0: 22.0, 1: 22.0, 2: 22.0, -1: 10.0, **dict.fromkeys(range(3, 8), 2.4)}
_WHOLE_CONSTANTS |= dict.fromkeys(range(8, 17), 0.3)
_REAL_CONSTANTS = {0.1: 8.0, 0.5: 8.0, 5.0: 8.0, 10.0: 8.0}
_CLASS_COUNT_ODDS, _NAME_ODDS = 8.0, 15.0
# Measurements are weighed and compared. They are hardly ever equal, and their remainders are noise.
_FUNCTIONS_FOR_MEASUREMENTS = {"add": 6.0, "sub": 6.0, "mul": 4.0, "lt": 2.0, "if_then_else": 2.0}
_FEW_VALUES, _THRESHOLDS, _MOST_PARTED_INPUTS = 8, 9, 32
_CAPACITIES, _MODULI = range(2, 9), range(2, 6)


class Primitives:
    """`rows` are examples of the inputs. With `real_answers`, the outputs are quantities and not symbols."""

    def __init__(self, task: Task, settings: Settings, rows: Floats, *, real_answers: bool = False) -> None:
        self.task, self.rows = task, rows
        # A guard on the reward could not be worked out before a recording is played.
        reads_reward = task.wants == "reward" and as_reward_task(task).spaces.reads_reward
        self.reward_column = len(task.inputs) - 1 if reads_reward else None
        self.channels = [each for each in channels_of(task, rows) if each.column != self.reward_column]
        self.kinds = [CHOOSABLE_KINDS[name] for name in settings.memory_kinds]
        self.slots = task.output_count + MAX_MEMORIES
        is_measured = (rows != np.round(rows)).any(axis=0)
        self.all_measured = bool(is_measured.all())
        self.real_answers, self.has_reals = real_answers, real_answers or bool(is_measured.any())
        # The default of `ops` stands for the search's own choice.
        self.listed = () if settings.ops == Settings.rules()["ops"].default else functions_in(settings.ops)
        # By name, how often each is drawn.
        self.functions = self._functions(real_answers)
        self.own_functions = [name for name in self.functions if name not in OP_OF]

    def _functions(self, real_answers: bool) -> dict[str, float]:
        if self.listed:
            return {name: float(known_function(name).odds or 3) for name in self.listed}
        usual = {function.name: float(function.odds) for function in FUNCTIONS if function.odds}
        functions = _FUNCTIONS_FOR_MEASUREMENTS if self.all_measured else usual
        return functions | {"protected_div": 2.0} if real_answers else functions

    def allows(self, function: str) -> bool:
        return not self.listed or function in self.listed

    def allows_all_of(self, listing: Listing) -> bool:
        return not self.functions_lacking(listing) and not self.kinds_lacking(listing)

    def functions_lacking(self, listing: Listing) -> list[str]:
        called = {node.function for rule in listing.rules for node in rule.nodes if isinstance(node, Call)}
        is_offered = OP_OF.keys() | self.own_functions
        return sorted(name for name in called if name not in is_offered or not self.allows(name))

    def kinds_lacking(self, listing: Listing) -> list[str]:
        """An output counts as a register only if a rule reads it."""
        read = {name for rule in listing.rules for name in rule.memories_read}
        used = {each.kind for each in listing.memories if each.name in read or each.name not in listing.outputs}
        return sorted(used - {kind.kind for kind in self.kinds})

    @property
    def has_registers(self) -> bool:
        return Register in self.kinds

    @property
    def inputs(self) -> dict[int, float]:
        """By column, how often each is drawn. Guards do most of the work of `ask`."""
        return {column: 0.15 if column == self.task.lexicon.ask else 1.0 for column in range(len(self.task.inputs))}

    @property
    def constants(self) -> dict[float, float]:
        constants = {float(value): odds for value, odds in _WHOLE_CONSTANTS.items()}
        extra = dict(_REAL_CONSTANTS) if self.has_reals else {}
        if self.task.class_count:
            extra[float(self.task.class_count)] = _CLASS_COUNT_ODDS
        for value, odds in extra.items():
            constants[value] = constants.get(value, 0) + odds
        return constants

    @cached_property
    def thresholds(self) -> list[tuple[int, float]]:
        """For each input with many numbers, its column with each of some values that part them."""
        found = []
        for column, alphabet in enumerate(self.task.lexicon.alphabets[:_MOST_PARTED_INPUTS]):
            values = self.rows[:, column][np.isfinite(self.rows[:, column])]
            if not alphabet.names and len(np.unique(values)) > _FEW_VALUES:
                parting = np.quantile(values, np.linspace(0, 1, _THRESHOLDS + 2)[1:-1], method="nearest").tolist()
                found += [(column, value) for value in dict.fromkeys(float(f"{value:.2g}") for value in parting)]
        return found

    @property
    def names(self) -> dict[float, float]:
        """As programs hold them: those that guards can test."""
        value_of = names_of(self.task.lexicon).value_of
        values = [value_of[text] for channel in self.channels for _, text in channel.names]
        return {value: _NAME_ODDS / len(values) for value in values}

    def new_memories(self, kinds: Sequence[type[Choosable]]) -> dict[Choosable, float]:
        """The memories of these kinds that a search may add, by how often each is drawn."""
        memories: dict[Choosable, float] = {}
        for kind in kinds:
            forms = self._forms_of(kind)
            memories |= {memory: kind.odds * odds / sum(forms.values()) for memory, odds in forms.items()}
        return memories

    def _forms_of(self, kind: type[Choosable]) -> dict[Choosable, float]:
        forms = {kind(""): 10.0}
        if kind.has_capacity:
            forms |= {kind("", capacity=capacity): 0.8 for capacity in _CAPACITIES}
        if kind.single:
            forms |= {kind("", start=1.0): 4.0, kind("", start=-1.0): 0.5}
        if kind.single and not self.all_measured:
            forms |= {kind("", modulus=modulus): 0.15 for modulus in _MODULI}
            if 1 < (classes := self.task.class_count or 0) <= MAX_MODULUS:
                forms[kind("", modulus=classes)] = 1.0
        return forms
