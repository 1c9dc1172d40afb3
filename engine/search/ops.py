"""The setting `ops`: the name of an instruction set, or a list of functions."""

from memgp.tasks.errors import unknown

from ..formulas.expr import FUNCTIONS
from ..functions.own import rule_functions

SETS = {"div": ("add", "sub", "protected_div"), "mul": ("add", "sub", "mul"), "full": tuple(FUNCTIONS)}
# These come first in a list, in this order. It names a study's cells, and decides what a seed draws.
_FIRST = ("add", "sub", "mul", "protected_div", "mod", "if_then_else", "and_", "or_", "not_", "lt", "eq")


def words() -> dict[str, str]:
    """For each function's name, its word in a list. Users' own functions come last."""
    functions = rule_functions()
    return {name: functions[name].word for name in (*_FIRST, *functions)}


def _names() -> dict[str, str]:
    """A function may be given by its name in a champion file, by its word or by its sign. `-` is `sub`."""
    names: dict[str, str] = {}
    for name, function in rule_functions().items():
        for spelling in (name, function.word, function.symbol):
            names.setdefault(spelling, name)
    return names


def read_ops(value: object) -> str:
    """A set's name, or the functions' words with commas between them."""
    if isinstance(value, str) and value.strip().lower() in SETS:
        return value.strip().lower()
    given = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
    known, names = _names(), set()
    for word in map(str, given or [""]):
        if not (name := known.get(word) or known.get(word.lower())):
            raise unknown("ops", word, dict.fromkeys([*(SETS if len(given) < 2 else ()), *words().values()]))
        names.add(name)
    listed = ",".join(word for name, word in words().items() if name in names)
    # The comma tells a list of one function from the set of that name.
    return f"{listed}," if listed in SETS else listed


def functions_in(ops: str) -> tuple[str, ...]:
    return SETS.get(ops) or tuple(_names()[word] for word in ops.split(",") if word)
