"""The program from which a search starts, if the user gave one."""

import math
import re

from memgp.tasks import InputError

from ..functions.own import known_function
from ..rules.agent import Rules
from ..rules.syntax import Number
from ..search.settings import Settings
from ..search.start import SUBJECT, starting_agent
from .genomes.coding import Coder
from .genomes.genome import Genome
from .genomes.primitives import Primitives

MAX_START_NODES = 500


def ancestor_of(settings: Settings, primitives: Primitives) -> Genome | None:
    if not settings.start:
        return None
    task = primitives.task
    agent = starting_agent(settings.start, task)
    rules = agent.as_rules(task)
    assert isinstance(rules, Rules)
    # What only the translation of a team brings in is no fault of the user's.
    words_used = set(re.findall(r"\w+", agent.deap_text() or ""))
    if lacking := [name for name in primitives.functions_lacking(rules) if name in words_used]:
        words = ", ".join(known_function(name).word for name in lacking)
        raise InputError(f"{SUBJECT} uses {words}, which ops leaves out. Give ops a list with those.")
    if lacking := [kind for kind in primitives.kinds_lacking(rules) if kind in agent.memory_kinds(task)]:
        raise InputError(f"{SUBJECT} has a {lacking[0]}, which memory leaves out. Add it, or use memory auto.")
    if rules.size > MAX_START_NODES:
        raise InputError(f"{SUBJECT} has {rules.size:,} nodes; the limit is {MAX_START_NODES}. Simplify it first.")
    if settings.max_nodes and rules.size > settings.max_nodes:
        raise InputError(f"{SUBJECT} has {rules.size} nodes, more than max_nodes. Raise that, or simplify it first.")
    if any(isinstance(node, Number) and math.isnan(node.value) for rule in rules.rules for node in rule.nodes):
        raise InputError(f"{SUBJECT} has the constant nan. Put a number in its place.")
    return Coder(primitives).genome(rules)
