"""The one text form of rules, which `parsing.py` reads back."""

import re
from collections.abc import Callable, Iterator

from ..functions.function import Binding
from ..functions.own import known_function
from ..memories import Choosable, Register
from .listing import Listing, is_output
from .syntax import ASK, NUMBER_WORDS, Call, Effect, Guard, Input, LookUp, Name, Node, Number, Rule, Shown, Take, Word
from .vocabulary import ALWAYS, CAPACITY, IS, MODULO, ON, START

# The operations that are written with square brackets.
INDEXING = ("__getitem__", "__setitem__")
_GUARD_WORDS = {IS, "if", *(word.text for word in (ASK, *NUMBER_WORDS))}
# A longer guard, or a longer name before `=`, does not push the other lines to the right.
_WIDEST_GUARD, _WIDEST_TARGET = 28, 12

# Gives the text of a node that is to be shown otherwise, such as by its value; or else None.
Override = Callable[[Node], str | None]


def number_text(value: float) -> str:
    """In full, so that it reads back as the very same number."""
    return repr(value + 0.0).removesuffix(".0")


def expression(node: Node, within: int = Binding.IF, override: Override = lambda node: None) -> str:
    """`within` is how tightly the function around it binds."""
    text, binding = override(node), Binding.CALL
    if text is None and isinstance(node, Call):
        function = known_function(node.function)
        pairs = zip(node.args, function.operand_bindings, strict=True)
        text, binding = function.notation.format(*(expression(*pair, override) for pair in pairs)), function.binding
    elif text is None:
        text = _leaf(node, [expression(arg, Binding.IF, override) for arg in node.args])
    return f"({text})" if binding < within else text


def _leaf(node: Node, args: list[str]) -> str:
    match node:
        case Number(value):
            return number_text(value)
        case Name(text):
            return repr(text)
        case Input(name):
            return name
        case Shown(memory, part):
            return f"{memory}.{part}" if part else memory
        case LookUp(memory, part) if part in INDEXING:
            return f"{memory}[{args[0]}]"
        case Take(memory, part) | LookUp(memory, part):
            return f"{memory}.{part}({', '.join(args)})"
    raise AssertionError(node)


def effect_text(effect: Effect, override: Override = lambda node: None, target_width: int = 0) -> str:
    args = [expression(arg, Binding.IF, override) for arg in effect.args]
    if not effect.part:
        return f"{effect.memory:{target_width}} = {args[0]}"
    if effect.part in INDEXING:
        return f"{effect.memory}[{args[0]}] {'+=' if effect.adds else '='} {args[1]}"
    return f"{effect.memory}.{effect.part}({', '.join(args)})"


def statement_text(rule: Rule, override: Override = lambda node: None, target_width: int = 0) -> str:
    """All of a rule but its guard."""
    if rule.condition is None:
        return effect_text(rule.effect, override, target_width)
    return f"if {expression(rule.condition, Binding.IF, override)}: {effect_text(rule.effect, override)}"


def guard_text(guard: Guard | None) -> str:
    if guard is None:
        return ALWAYS
    opening = [ON, guard.input, IS] if guard.input else [ON]
    return " ".join([*opening, *map(_guard_symbol, guard.symbols)])


def _guard_symbol(symbol: Number | Name | Word) -> str:
    if isinstance(symbol, Number):
        return number_text(symbol.value)
    is_plain = symbol.text.isprintable() and re.fullmatch(r"[^\s'\"#]+", symbol.text) and as_float(symbol.text) is None
    return (
        symbol.text if isinstance(symbol, Word) or (is_plain and symbol.text not in _GUARD_WORDS) else repr(symbol.text)
    )


def as_float(word: str) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


def implied_kind(name: str) -> str:
    """The kind that a name such as `stack2` gives a memory, if that is a kind."""
    return name.rstrip("0123456789")


def text_lines(listing: Listing) -> list[str]:
    return [line for _, line in numbered_lines(listing)]


def numbered_lines(listing: Listing, override: Override = lambda node: None) -> list[tuple[int | None, str]]:
    """Each line, with the number of the rule that it holds, if it holds one."""
    declared = list(declarations(listing))
    heads = [head for head, _ in declared] + [guard_text(rule.guard) for rule in listing.rules]
    width = max([len(head) for head in heads if len(head) <= _WIDEST_GUARD], default=0)
    assigned = [rule.effect.memory for rule in listing.rules if not rule.effect.part and rule.condition is None]
    target_width = max([len(name) for name in assigned if len(name) <= _WIDEST_TARGET], default=1)

    lines: list[tuple[int | None, str]] = [(None, f"# {comment}".rstrip()) for comment in listing.header]
    lines += [(None, f"{head:{width}}   {body}") for head, body in declared]
    for number, rule in enumerate(listing.rules):
        lines += [(None, f"# {comment}".rstrip()) for comment in rule.above]
        line = f"{guard_text(rule.guard):{width}}   {statement_text(rule, override, target_width)}"
        lines.append((number, f"{line}   # {rule.comment}" if rule.comment else line))
    return lines


def declarations(listing: Listing) -> Iterator[tuple[str, str]]:
    """The lines before the rules, each as its opening words and the rest."""
    assigned = {rule.effect.memory for rule in listing.rules}
    mentioned = assigned | {name for rule in listing.rules for name in rule.memories_read}

    def unspoken_kind(memory: Choosable) -> str:
        if memory.single:
            return "" if memory.name in assigned or memory.start or is_output(memory.name) else Register.kind
        return "" if implied_kind(memory.name) == memory.kind and memory.name in mentioned else memory.kind

    yield from _grouped(listing, unspoken_kind)
    yield from _grouped(listing, lambda memory: f"{CAPACITY} {memory.capacity}" if memory.capacity else "")
    yield from _grouped(listing, lambda memory: f"{MODULO} {memory.modulus}" if memory.modulus else "")
    if starts := [f"{memory.name} = {number_text(memory.start)}" for memory in listing.memories if memory.start]:
        yield START, ", ".join(starts)


def _grouped(listing: Listing, head_of: Callable[[Choosable], str]) -> Iterator[tuple[str, str]]:
    for head in dict.fromkeys(filter(None, map(head_of, listing.memories))):
        yield head, ", ".join(memory.name for memory in listing.memories if head_of(memory) == head)
