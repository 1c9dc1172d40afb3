"""The setting `ops`: the name of an instruction set, or a list of functions."""

from memgp.tasks.errors import unknown

from ..formulas.expr import FUNCTIONS

SETS = {"div": ("add", "sub", "protected_div"), "mul": ("add", "sub", "mul"), "full": tuple(FUNCTIONS)}
# Each function has its name in a champion file, a plain word, and the sign that formulas show.
_SPELLINGS = {
    "add": ("add", "+"),
    "sub": ("sub", "-"),
    "mul": ("mul", "*"),
    "protected_div": ("div", "/"),
    "mod": ("mod", "%"),
    "if_then_else": ("if",),
    "and_": ("and",),
    "or_": ("or",),
    "not_": ("not",),
    "lt": ("lt", "<"),
    "eq": ("eq", "=="),
}
_NAMES = {word: name for name, words in _SPELLINGS.items() for word in (name, *words)}
WORDS = {name: words[0] for name, words in _SPELLINGS.items()}


def read_ops(value: object) -> str:
    """A set's name, or the functions' words with commas between them, in the order above."""
    if isinstance(value, str) and value.strip().lower() in SETS:
        return value.strip().lower()
    given = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
    words = [str(word).lower() for word in given]
    for word in words or [""]:
        if word not in _NAMES:
            raise unknown("ops", word, dict.fromkeys([*(SETS if len(words) < 2 else ()), *WORDS.values()]))
    names = {_NAMES[word] for word in words}
    listed = ",".join(word for name, word in WORDS.items() if name in names)
    # The comma tells a list of one function from the set of that name.
    return f"{listed}," if listed in SETS else listed


def functions_in(ops: str) -> tuple[str, ...]:
    return SETS.get(ops) or tuple(_NAMES[word] for word in ops.split(",") if word)
