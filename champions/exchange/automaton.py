"""A champion's minimal automaton as DOT, in the form that AALpy's `load_automaton_from_file` reads."""

import re

from memgp.tasks import InputError

from ..automaton import automaton_of
from ..champion import Champion

# These part the fields of a label for AALpy or for Graphviz.
_SPECIAL = re.compile(r'[|/"\\{}<>&\[\]\s]|->')


def write_automaton(champion: Champion) -> str:
    try:
        automaton = automaton_of(champion)
    except InputError as error:
        raise InputError(f"{error} Use another format.") from None
    lines = []
    for state in range(automaton.states):
        if automaton.outputs:
            lines.append(f's{state} [label="s{state}|{_word(automaton.outputs[state])}", shape=record, style=rounded]')
        else:
            lines.append(f's{state} [label="s{state}"]')
    for source, symbol, output, target, _ in automaton.transitions:
        lines.append(f's{source} -> s{target} [label="{_word(symbol)}{"/" * bool(output)}{_word(output)}"]')
    lines += ['__start0 [shape=none, label=""]', '__start0 -> s0 [label=""]']
    return f"digraph {automaton.kind.lower()} {{\n" + "".join(f"{line};\n" for line in lines) + "}\n"


def _word(text: str) -> str:
    """A special character is written as in a URL."""
    return _SPECIAL.sub(lambda found: "".join(f"%{ord(each):02X}" for each in found[0]), text)
