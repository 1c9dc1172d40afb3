"""Each function in plain Python, made from its record."""

from collections.abc import Callable

from .builtin import FUNCTIONS, HELPERS
from .function import Function


def _made_from(record: Function) -> Callable[..., float]:
    operands = "abc"[: record.arity]
    names = dict(HELPERS)
    exec(f"def plain(value, {', '.join(operands)}): return {record.python.format(*operands, value='value')}", names)
    plain: Callable[..., float] = names["plain"]
    return plain


# By op. Each takes its instruction's value, and then its operands.
PLAIN = [_made_from(record) for record in FUNCTIONS]
