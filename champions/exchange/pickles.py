"""Reading the pickles of the thesis's scripts without running anything that they name."""

import io
import pickle
import pickletools
from itertools import takewhile
from types import SimpleNamespace
from typing import Any

from memgp.engine.agent import Agent
from memgp.engine.neat.network import MAX_GENES, Network
from memgp.engine.trees.expr import MAX_NODES
from memgp.engine.trees.team import Team
from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, quoted

MAX_CHAMPIONS = 1000

# The user names the classes in deap.creator and the constants in deap.gp. The rest is what DEAP stores with them.
_ANY_NAME_IN = ("deap.creator", "deap.gp")
_ALLOWED = {
    "builtins": ("float", "bool", "int", "str", "repr", "object", "getattr"),
    "deap.base": ("Fitness",),
    "functools": ("partial",),
    "random": ("Random",),
    "neat.genome": ("DefaultGenome",),
    "neat.genes": ("DefaultNodeGene", "DefaultConnectionGene"),
}
_CLASS_MAKERS = ("meta_create", "MetaEphemeral")
_REFUSED_OPCODES = ("EXT1", "EXT2", "EXT4", "PERSID", "BINPERSID", "NEXT_BUFFER")


class _Inert(list[Any]):
    """Stands in for every allowed name. It keeps its items and its attributes, and does nothing."""

    __hash__ = None

    def __new__(cls, *args: object) -> "_Inert":
        inert = super().__new__(cls)
        inert.fields = {}
        return inert

    def __init__(self, *args: object) -> None:
        self.fields: dict[str, Any]

    def __setstate__(self, state: object) -> None:
        for part in state if isinstance(state, tuple) else [state]:
            if isinstance(part, dict):
                self.fields.update(part)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        module = "builtins" if module == "__builtin__" else module
        if module not in _ANY_NAME_IN and name not in _ALLOWED.get(module, ()):
            raise InputError(
                f"it names {quoted(f'{module}.{name}')}, which is no part of a DEAP tree or a NEAT genome, "
                "so it was not loaded."
            )
        return (lambda *args: _Inert) if name in _CLASS_MAKERS else _Inert


def _unpickle(content: bytes) -> Any:
    # A first pass finds lengths and memo slots that would make the unpickler ask for huge amounts of memory.
    for opcode, argument, _ in pickletools.genops(content):
        if opcode.name in _REFUSED_OPCODES or (opcode.name.endswith("PUT") and argument > len(content)):  # type: ignore[operator]
            raise pickle.UnpicklingError(opcode.name)
    return _Unpickler(io.BytesIO(content)).load()


def read_pickle(content: bytes, task: Task) -> dict[str, Agent]:
    try:
        loaded = _unpickle(content)
    except InputError:
        raise
    except Exception:  # a damaged pickle can raise nearly anything
        raise InputError("the pickle is damaged or cut short. Save or copy it again.") from None
    champions = loaded if isinstance(loaded, dict) else {"champion_1": loaded}
    if not 0 < len(champions) <= MAX_CHAMPIONS:
        raise InputError(f"a file must hold from 1 to {MAX_CHAMPIONS:,} champions, not {len(champions):,}.")
    agents: dict[str, Agent] = {}
    for position, (key, champion) in enumerate(champions.items(), 1):
        with about(name := f"champion_{position}"):
            try:
                is_genome = isinstance(champion, _Inert) and "connections" in champion.fields
                agent = _network(champion, list(champions.values()), task) if is_genome else _team(champion, task)
            except InputError:
                raise
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
                raise InputError("this is neither a list of DEAP trees nor a NEAT genome.") from None
        numbered = isinstance(key, str) and key.startswith("champion_") and key[9:].isdecimal() and len(key) < 20
        agents[key if numbered and key not in agents else name if name not in agents else f"{name}b"] = agent
    return agents


def _team(trees: Any, task: Task) -> Team:
    if not isinstance(trees, list | tuple) or not all(isinstance(tree, _Inert) and tree for tree in trees[:10]):
        raise TypeError
    if not len(task.roles) - ("state" not in task.feedback) <= len(trees) <= len(task.roles):
        raise InputError(f"it has {len(trees)} trees, but {task.name} has {len(task.roles)} roles. Is the task right?")
    return Team.from_data(dict(zip(task.roles, map(_text, trees), strict=False)), task)


def _text(tree: _Inert) -> str:
    """DEAP's text form, which then goes through the same parser as any other."""
    if len(tree) > MAX_NODES:
        raise InputError(f"a tree has more than the limit of {MAX_NODES:,} nodes.")
    stack: list[str] = []
    for node in reversed(tree):
        name, value = node.fields.get("name"), node.fields.get("value")
        if "arity" in node.fields:
            stack.append(f"{name[:50]}({', '.join([stack.pop() for _ in range(node.fields['arity'])])})")
        else:
            stack.append(repr(value)[:400] if isinstance(value, int | float) else "" + name[:50])
    (text,) = stack
    return text


def _network(genome: _Inert, all_genomes: list[Any], task: Task) -> Network:
    genes = {kind: genome.fields[kind] for kind in ("nodes", "connections")}
    if sum(map(len, genes.values())) > MAX_GENES:
        raise InputError(f"the genome has more than the limit of {MAX_GENES:,} genes.")
    plain = {kind: {key: SimpleNamespace(**gene.fields) for key, gene in own.items()} for kind, own in genes.items()}
    # A genome does not say which nodes are outputs: they are the first keys, and every genome has them.
    outputs = takewhile(lambda key: all(key in other.fields["nodes"] for other in all_genomes), range(len(task.roles)))
    network = Network.from_genome(SimpleNamespace(**plain), task.roles[: len(list(outputs))])
    return Network.from_data(network.to_data(), task)
