"""Reading a rule's guard: `on + -`, `on digit ask`, or `on cue is A B`."""

import ast
import re
from collections.abc import Sequence

from memgp.tasks.errors import InputError, quoted, unknown
from memgp.tasks.lexicon import Alphabet, Lexicon

from .printing import as_float
from .statements import EXAMPLES, effect_of, parse_python
from .syntax import ASK, NUMBER_WORDS, Guard, Name, Number, Word
from .vocabulary import ALWAYS, IS, ON, number_word

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_WORD = re.compile(rf"(?:{QUOTED})(?=\s|$)|\S+")
_MOST_WORDS = 300


def split_rule(line: str) -> tuple[list[str] | None, ast.stmt]:
    """The words of the guard after `on`, or None if it has none; and the statement.

    A symbol may be any sign, so the guard ends where a statement can begin, and first of all at a wide gap.
    """
    first, *words = list(_WORD.finditer(line))[:_MOST_WORDS]
    if first[0].lower() == ALWAYS:
        return None, parse_python(line[first.end() :].strip())
    if first[0].lower() != ON:
        return None, parse_python(line)
    if len(words) < 2:
        raise InputError(f"after `on` come some symbols, and then an effect, {EXAMPLES}.")
    places = range(1, len(words))
    wide = [place for place in places if line[words[place - 1].end() : words[place].start()] != " "]
    for place in [*wide[:1], *places]:
        if statement := _statement_or_none(line[words[place].start() :]):
            return [word[0] for word in words[:place]], statement
    named = [place for place in places if re.match(r"[^\W\d]\w+", words[place][0])]
    place = [*wide, *named, 1][0]
    return [word[0] for word in words[:place]], parse_python(line[words[place].start() :])


def _statement_or_none(text: str) -> ast.stmt | None:
    try:
        statement = parse_python(text)
    except InputError:
        return None
    return statement if effect_of(statement) else None


def read_guard(words: list[str], inputs: Sequence[str], lexicon: Lexicon) -> Guard:
    name = ""
    if len(words) > 2 and words[1] == IS:
        name, words = words[0], words[2:]
        if name not in inputs:
            raise unknown("input", name, inputs)
    elif len(inputs) > 1 and lexicon.ask is None:
        raise InputError(f"the task has several inputs, so say which is meant, as in `on {inputs[0]} is {words[0]}`.")
    alphabet, may_ask = lexicon.alphabets[inputs.index(name) if name else 0], not name and lexicon.ask is not None
    return Guard(tuple(dict.fromkeys(_symbol(word, alphabet, may_ask) for word in words)), name)


def _symbol(word: str, alphabet: Alphabet, may_ask: bool) -> Number | Name | Word:
    if word not in alphabet.code_of and len(word) > 1:
        word = word.rstrip(",:")
    has_numbers = alphabet.numbers is None or len(alphabet.numbers) > 0
    if (Word(word) == ASK and may_ask) or (Word(word) in NUMBER_WORDS and has_numbers):
        return Word(word)
    value = as_float(word)
    if value is not None and value not in alphabet.name_of and _is_among(value, alphabet):
        return Number(value)
    text = _unquoted(word)
    if text in alphabet.code_of:
        return Name(text)
    known = [
        *([number_word(alphabet).text] if has_numbers else []),
        *alphabet.code_of,
        *([ASK.text] if may_ask else []),
    ]
    raise InputError(f"{quoted(text)} is no symbol of this input. Use: {' '.join(known[:40])}")


def _is_among(value: float, alphabet: Alphabet) -> bool:
    return alphabet.numbers is None or (value.is_integer() and int(value) in alphabet.numbers)


def _unquoted(word: str) -> str:
    if not re.fullmatch(QUOTED, word):
        return word
    match parse_python(word):
        case ast.Expr(ast.Constant(str() as text)):
            return text
    return word
