"""The grammar from which subtrees, rules and whole new memories are drawn. Each production has a weight.

A production is in prefix notation. `<name>` is a nonterminal, about the same memory as the production that it stands
in, unless it says otherwise: `<any.name>` is about any of the program's memories, `<register.name>` about any of its
registers, `<output.name>` about an output, `<new.name>` about a new memory, `<helper.name>` about one further new
register, `<saved.name>` about one register that the program has, and `<subject.name>` about the memory that the whole
mutation is about. `old` is the subtree that is being replaced.

A rule is `write CONDITION VALUE`, `put CONDITION VALUE KEY`, `add_to CONDITION KEY VALUE` or `drop CONDITION`. It gets
a random guard; with `@always` none; and with `@otherwise` the symbols on which the rule before it does not fire.
"""

from collections import defaultdict
from itertools import permutations

from ...functions.function import Sort
from ...functions.own import known_function
from ...memories import Choosable
from ...search.tuning import Tuning
from ..genomes.primitives import Primitives

Productions = dict[str, float]

# These change next to nothing at first, and give least squares a weight to fit.
_WEIGHINGS: dict[str, float] = {
    "add old mul constant:0.01 <any.reading>": 6.0,
    "add old mul constant:0.01 <input>": 3.0,
    "mul constant:1.0 old": 4.0,
}


def shared_productions(primitives: Primitives, tuning: Tuning) -> dict[str, Productions]:
    """The nonterminals that are the same for each kind of memory."""
    is_a_sign = primitives.all_measured and primitives.task.class_count == 2
    constants = {f"constant:{value!r}": odds for value, odds in primitives.constants.items()}
    pairs = [(f"input:{column}", f"constant:{value!r}") for column, value in primitives.thresholds]
    thresholds = [f"lt {first} {second}" for pair in pairs for first, second in permutations(pair)]
    weighings: Productions = _WEIGHINGS if primitives.real_answers else {}
    has_thresholds = bool(thresholds) and primitives.allows("lt")
    return {
        "input": {f"input:{column}": odds for column, odds in primitives.inputs.items()},
        "constant": constants,
        "name": {f"constant:{value!r}": odds for value, odds in primitives.names.items()},
        "leaf": {"<any.reading>": 46, "<input>": 26 + 4 * min(len(primitives.task.inputs) - 1, 5), "<constant>": 28},
        "compared": {"<leaf>": 85, "<name>": 15 if primitives.names else 0},
        "tree": {"<leaf>": 35} | _calls(primitives, "<leaf>", 65),
        "deep_tree": {"<leaf>": 35} | _calls(primitives, "<tree>", 65),
        "operand": {"<leaf>": 85, "<tree>": 15},
        "threshold": dict.fromkeys(thresholds, 1),
        "test": _tests("<leaf>") | {"<threshold>": 40 * has_thresholds},
        "condition": {"true": 80, "<test>": 20},
        # The mutations.
        "new_subtree": {"<leaf>": 1, "<tree>": 1, "<deep_tree>": 1, "<threshold>": 0.3 * has_thresholds},
        "wrapped": _around(primitives, "old", "<operand>") | weighings,
        "new_condition": {"true": 1, "<test>": 2},
        "new_rule": {"<any.rule>": 1},
        "first_rule": {
            "<rule>": 1,
            "write@always true lt constant:0.0 <tree>": 3 if is_a_sign else 0,
            "write@always true <threshold>": 0.5 * has_thresholds,
        },
        "updated": _around(primitives, "<reading>", "<operand>"),
        # A new memory, with a place that reads it.
        "memory_in_subtree": {
            "<reading> <form>": 17,
            "<combined> <form>": 28,
            "<reading> <relay>": 6 * tuning.form_relay,
        },
        "combined": _around(primitives, "old", "<subject.reading>"),
        "memory_in_condition": {"<test_of_subject> <form>": 1},
        "test_of_subject": _tests("<subject.reading>"),
        "dropping": {"drop true": 1},
        "restorer": {"write true <subject.given>": 3, "write true <updated_by_given>": 1},
        "updated_by_given": _around(primitives, "<reading>", "<subject.given>"),
        "giver": {"write@otherwise true <subject.given>": 1},
        "negated_giver": {"write@otherwise true sub constant:0.0 <subject.given>": 1},
        "switched_giver": {"write@always <helper.reading> <subject.given>": 1},
        "reader": {"write <condition> <subject.reading>": 1, "write <condition> <updated_by_subject>": 1},
        "updated_by_subject": _around(primitives, "<reading>", "<subject.reading>"),
        "switch": {"write true not_ <reading>": 2, "write true constant:1.0": 3},
        "holder": {"write true <input>": 1},
        "helper_test": {"<helper.reading>": 1, "not_ <helper.reading>": 1},
    }


def productions_of_kind(kind: type[Choosable], primitives: Primitives, tuning: Tuning) -> dict[str, Productions]:
    """The nonterminals that depend on a memory's operations."""
    readings = {f"shown:{place}": 35.0 if place == 0 else 25.0 for place in range(len(kind.shown_parts))}
    readings |= {"pop": 40} if kind.takes else {}
    readings |= {"look_up <input>": 60, "look_up <leaf>": 40} if kind.looks_up else {}
    if kind.single:
        values = {"<updated>": 50.0, "<leaf>": 25, "<tree>": 25}
    else:
        values = {"<input>": 45, "<leaf>": 40, "<tree>": 15}
    return {
        "memory_in_rule": {
            "<register.reader> <form>": 3,
            "<output.reader> <form>": 4,
            "<any.tester> <form>": 2,
            # A register or a table has no phases of its own, and so gains less from this form.
            "<phases>": tuning.form_phases / (3 if kind.single or kind.is_keyed else 1),
            "<nesting>": tuning.form_nesting * primitives.has_registers,
        },
        "reading": readings,
        "value": values,
        "writing": _rules(kind, "<condition>", may_drop=False),
        "rule": _rules(kind, "<condition>"),
        "tester": _rules(kind, "<test_of_subject>"),
        "relay": {"put true old <leaf>" if kind.is_keyed else "write true old": 1},
        "form": _starting_forms(kind, primitives, tuning),
        "given": {"pop": 1} if kind.takes else {"<reading>": 1},
        "nesting": {"<saved.restorer> write true <saved.reading>": 1} if kind.takes else {"<phases>": 1},
        "phases": _two_phases(kind, primitives),
    }


def _rules(kind: type[Choosable], condition: str, *, may_drop: bool = True) -> Productions:
    if kind.is_keyed:
        return {f"add_to {condition} <value> <leaf>": 1, f"put {condition} <value> <leaf>": 1}
    return {f"write {condition} <value>": 1, f"drop {condition}": 1 if kind.takes and may_drop else 0}


def _starting_forms(kind: type[Choosable], primitives: Primitives, tuning: Tuning) -> Productions:
    """The rules with which a new memory begins."""
    has_helper = primitives.has_registers
    forms = {"<writing>": 0.6 * tuning.form_random, "<writing> <rule>": 0.4 * tuning.form_random}
    if kind.single:
        return forms | {
            "<holder>": tuning.form_holder,
            "write true add <reading> constant:1.0": tuning.form_counter / 2,
            "write true add <reading> <input>": tuning.form_counter / 2,
            "<switch>": tuning.form_switch,
            "write true add mul constant:0.5 <reading> mul constant:0.5 <input>": tuning.form_filter
            * primitives.real_answers,
        }
    if kind.is_keyed:
        return forms | {
            "add_to true <input> constant:1.0": tuning.form_tally,
            "put true <input> <helper.reading> <helper.holder>": tuning.form_link * has_helper,
        }
    return forms | {
        "<holder>": tuning.form_buffer * 0.6,
        "<holder> drop@otherwise true": tuning.form_buffer * 0.4 * bool(kind.takes),
        "<holder> drop <helper_test> <helper.switch>": tuning.form_switch * bool(kind.takes) * has_helper,
    }


def _two_phases(kind: type[Choosable], primitives: Primitives) -> Productions:
    """A memory takes an input in one phase, and gives the output in the other. A guard or a register parts them."""
    if kind.single or kind.is_keyed:
        return {"<writing> <output.giver>": 1}
    return {
        "<holder> <output.giver>": 3,
        "write true sub constant:0.0 <input> <output.negated_giver>": kind.compares_values and bool(kind.takes),
        "write@always not_ <helper.reading> <input> <helper.switch> <output.switched_giver>": 3
        * primitives.has_registers,
    }


def _tests(leaf: str) -> Productions:
    return {
        leaf: 30,
        f"not_ {leaf}": 15,
        f"eq {leaf} <compared>": 20,
        f"ne {leaf} <compared>": 20,
        f"lt {leaf} <leaf>": 8,
        f"lt <leaf> {leaf}": 7,
    }


def _word(name: str, primitives: Primitives) -> str:
    return f"own:{name}" if name in primitives.own_functions else name


def function_words(primitives: Primitives) -> Productions:
    return {_word(name, primitives): odds for name, odds in primitives.functions.items()}


def _calls(primitives: Primitives, operand: str, total: float) -> Productions:
    functions = primitives.functions
    share = total / sum(functions.values())
    return {
        _word(name, primitives) + f" {operand}" * known_function(name).arity: share * odds
        for name, odds in functions.items()
    }


def _around(primitives: Primitives, inner: str, other: str) -> Productions:
    """Each function, with `inner` as one operand and `other` as a second."""
    productions: Productions = defaultdict(float)
    for name, odds in primitives.functions.items():
        function, word = known_function(name), _word(name, primitives)
        if function.arity == 1:
            productions[f"{word} {inner}"] += odds if other == "<operand>" else 0
            continue
        # What was a value stays a value, and does not become the condition of an `if`.
        is_choice = function.gives is Sort.ANY
        places = [pair for pair in permutations(range(function.arity), 2) if pair[0] or not is_choice]
        for inner_place, other_place in places:
            operands = ["<operand>"] * function.arity
            operands[inner_place], operands[other_place] = inner, other
            productions[" ".join([word, *operands])] += odds / len(places)
    return productions
