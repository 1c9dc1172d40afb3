"""What each item of a NEAT config may be. neat-python takes most values on trust, or fails without naming the item."""

import math
from configparser import ConfigParser
from fnmatch import fnmatchcase
from typing import Any

from neat.genome import DefaultGenomeConfig
from neat.math_util import stat_functions

from memgp.tasks import InputError
from memgp.tasks.errors import quoted, unknown
from memgp.tasks.options import Option

from .functions import ACTIVATIONS, AGGREGATIONS

_MAX_HIDDEN, _MAX_NUMBER = 100, 10**100
_SHARE = Option(0.0, low=0, high=1)
_FLAGS = ("true", "false", "yes", "no", "on", "off", "1", "0")

# Keyed by patterns of item names. A rule's default gives its type.
_NUMBERS = {
    "*_rate": _SHARE,
    "*_prob": _SHARE,
    "*_rate_to_*_add": Option(0.0, low=-1, high=1),
    "survival_threshold": _SHARE,
    "*_init_mean": Option(0.0),
    "*_init_stdev": Option(0.0, low=0),
    "*_mutate_power": Option(0.0, low=0),
    "compatibility_*": Option(0.0, low=0),
    "num_hidden": Option(0, low=0, high=_MAX_HIDDEN),
    "*elitism": Option(0, low=0),
    "max_stagnation": Option(0, low=0),
    "min_species_size": Option(0, low=0),
}
_WORDS = {
    "activation_options": (*ACTIVATIONS,),
    "activation_default": (*ACTIVATIONS, "random"),
    "aggregation_options": (*AGGREGATIONS,),
    "aggregation_default": (*AGGREGATIONS, "random"),
    "enabled_default": (*_FLAGS, "random", "none"),
    "reset_on_extinction": _FLAGS,
    "species_fitness_func": (*stat_functions,),
}


def check_items(parser: ConfigParser) -> None:
    """Refuse a value with which no generation can be bred."""
    items = _items(parser)
    for name, text in items.items():
        if not text and name != "fitness_criterion":
            raise InputError(f"{name} has no value. Give it one.")
        if name in _WORDS:
            _check_words(name, text)
        elif name.endswith("_init_type") and not any(word in text.lower() for word in ("gauss", "normal", "uniform")):
            raise unknown(name, text, ("gaussian", "uniform"))
        elif rule := _rule(name):
            _check_number(name, text, rule)
    for gene in ("bias", "response", "weight", "time_constant"):
        _check_bounds(gene, items)
    for kind in ("activation", "aggregation"):
        default = items.get(f"{kind}_default", "random")
        if f"{kind}_options" in items and default not in ("random", *items[f"{kind}_options"].split()):
            raise InputError(f"{kind}_default is {default}, which is not among {kind}_options. Add it there.")
    _check_connection(items["initial_connection"])
    _NUMBERS["num_hidden"].read("num_hidden", items.get("num_hidden", 0))


def check_ranges(parser: ConfigParser) -> None:
    """Refuse a number that neat-python would run with, though not as it is written, such as a rate of 70."""
    items = _items(parser)
    for name, text in items.items():
        if (rule := _rule(name)) and not rule.low <= float(text) <= rule.high:
            allowed = f"{rule.low} or more" if rule.high == math.inf else f"from {rule.low} to {rule.high}"
            raise InputError(f"{name} must be {allowed}, not {quoted(text)}.")
    population = int(items["pop_size"])
    for name in ("elitism", "min_species_size"):
        if int(items.get(name, 0)) > population:
            raise InputError(f"{name} is {items[name]}, more than the population of {population:,}. Lower it.")
    if int(items.get("elitism", 0)) == population:
        raise InputError(f"elitism keeps the whole population of {population:,}, so nothing is bred. Lower it.")


def _items(parser: ConfigParser) -> dict[str, str]:
    return {name: text for section in parser.values() for name, text in section.items()}


def _rule(name: str) -> Option | None:
    return next((rule for pattern, rule in _NUMBERS.items() if fnmatchcase(name, pattern)), None)


def _check_words(name: str, text: str) -> None:
    if "true" in _WORDS[name]:  # neat-python reads a flag in any letter case
        text = text.lower()
    words = text.split() if name.endswith("_options") else [text]
    for word in words:
        if word not in _WORDS[name]:
            raise unknown(name, word, _WORDS[name])


def _check_number(name: str, text: str, rule: Option) -> None:
    if name == "compatibility_threshold" and text.lower() == "inf":  # one species
        return
    if abs(Option(rule.default).read(name, text)) > _MAX_NUMBER:
        raise InputError(f"{name} must be between -1e100 and 1e100, not {quoted(text)}.")


def _check_bounds(gene: str, items: dict[str, str]) -> None:
    low, high = _bound(f"{gene}_min_value", "-inf", items), _bound(f"{gene}_max_value", "inf", items)
    if low > high:
        raise InputError(f"{gene}_min_value is {low:g}, above {gene}_max_value, which is {high:g}. Swap them.")


def _bound(name: str, no_bound: str, items: dict[str, str]) -> Any:
    text = items.get(name, no_bound)
    return float(text) if text.lower() == no_bound else Option(0.0).read(name, text)


def _check_connection(text: str) -> None:
    kind, _, share = text.partition(" ")
    if kind not in DefaultGenomeConfig.allowed_connectivity:
        raise unknown("initial_connection", kind, DefaultGenomeConfig.allowed_connectivity)
    if kind.startswith("partial"):
        _SHARE.read(f"the share after initial_connection = {kind}", share)
    elif share:
        raise InputError(f"initial_connection = {kind} takes no share. Remove {quoted(share)}.")
