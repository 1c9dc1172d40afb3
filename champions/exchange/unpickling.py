"""Loading a pickle without running anything that it names."""

import io
import pickle
import pickletools
from typing import Any

from memgp.tasks import InputError
from memgp.tasks.errors import quoted

# The user names the classes in deap.creator and the constants in deap.gp. The rest is what DEAP stores with them.
_ANY_NAME_IN = ("deap.creator", "deap.gp")
_ALLOWED = {
    "builtins": ("float", "bool", "int", "str", "repr", "object", "getattr", "list"),
    "copyreg": ("_reconstructor",),
    "deap.base": ("Fitness",),
    "functools": ("partial",),
    "random": ("Random",),
    "neat.genome": ("DefaultGenome",),
    "neat.genes": ("DefaultNodeGene", "DefaultConnectionGene"),
}
_CLASS_MAKERS = ("meta_create", "MetaEphemeral")
_REFUSED_OPCODES = ("EXT1", "EXT2", "EXT4", "PERSID", "BINPERSID", "NEXT_BUFFER")
_PYTHON_2_MODULES = {"__builtin__": "builtins", "copy_reg": "copyreg"}
_PROTOCOL_MARK = b"\x80"
# Protocols 0 and 1 have no mark. They begin with a class, a dict, a list or a tuple.
_OLD_STARTS = (b"c", b"(", b"}", b"]")


class Inert(list[Any]):
    """Stands in for every allowed name. It keeps its items and its attributes, and does nothing."""

    __hash__ = None

    def __new__(cls, *args: object) -> "Inert":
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
        module = _PYTHON_2_MODULES.get(module, module)
        if module not in _ANY_NAME_IN and name not in _ALLOWED.get(module, ()):
            raise InputError(
                f"it names {quoted(f'{module}.{name}')}, which is no part of a DEAP tree or a NEAT genome, "
                "so it was not loaded."
            )
        if name in _CLASS_MAKERS:
            return _make_class
        if module == "copyreg":
            return _reconstruct
        return Inert


def _make_class(*args: object) -> type[Inert]:
    return Inert


def _reconstruct(kind: object, base: object, items: object) -> Inert:
    """How protocols 0 and 1 make an object."""
    inert = Inert()
    if isinstance(items, list):
        inert.extend(items)
    return inert


def is_pickle(content: bytes) -> bool:
    if content.startswith(_PROTOCOL_MARK):
        return True
    if not content.startswith(_OLD_STARTS):
        return False
    try:
        _check_opcodes(content)
    except (ValueError, pickle.UnpicklingError):
        return False
    return True


def unpickle(content: bytes) -> Any:
    try:
        _check_opcodes(content)
        return _Unpickler(io.BytesIO(content)).load()
    except InputError:
        raise
    except Exception:  # a damaged pickle can raise nearly anything
        raise InputError("the pickle is damaged or cut short. Save or copy it again.") from None


def _check_opcodes(content: bytes) -> None:
    """Find lengths and memo slots that would make the unpickler ask for huge amounts of memory."""
    for opcode, argument, _ in pickletools.genops(content):
        if opcode.name in _REFUSED_OPCODES:
            raise pickle.UnpicklingError(opcode.name)
        if opcode.name.endswith("PUT") and isinstance(argument, int) and argument > len(content):
            raise pickle.UnpicklingError(opcode.name)
