"""How often each guard is drawn. A guard is a channel's number and a set of its tokens, and no tokens mean always."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from ..genomes.channels import Channel

_MOST_PAIRS = 64


def guard_odds(channels: list[Channel]) -> dict[tuple[int, int], float]:
    has_signs = any(channel.names or channel.ask_token for channel in channels)
    guards: dict[tuple[int, int], float] = defaultdict(float, {(0, 0): 15 if has_signs else 60})
    for number, channel in enumerate(channels):
        for tokens, odds in _guards_of(channel):
            guards[number, tokens] += odds / len(channels)
    return guards


def token_groups(channel: Channel) -> dict[int, float]:
    """The sets of tokens that a guard gains or loses at once, by weight. Beside names, numbers mostly act as one."""
    tokens = [1 << token for token in range(len(channel.symbols)) if 1 << token != channel.other_token]
    numbers = [token for token in tokens if token & channel.number_tokens]
    groups = dict.fromkeys(tokens, 1.0)
    if len(numbers) > 2:
        groups |= dict.fromkeys(numbers, (0.1 if channel.names else 1.5) / len(numbers))
    if channel.number_tokens and channel.number_tokens != channel.all_tokens:
        groups[channel.number_tokens] = 2.0
    return groups


def _guards_of(channel: Channel) -> Iterator[tuple[int, float]]:
    groups = token_groups(channel)
    total = sum(groups.values())
    for group, odds in groups.items():
        yield group, 42 * odds / total
        yield channel.all_tokens & ~group, 4 * odds / total
    pairs = [(first | second, groups[first] * groups[second]) for first, second in combinations(groups, 2)]
    pairs = sorted(pairs, key=lambda pair: -pair[1])[:_MOST_PAIRS]
    total = sum(odds for _, odds in pairs)
    for tokens, odds in pairs:
        yield tokens, 12 * odds / total
    if channel.ask_token:
        yield channel.ask_token, 8
        yield channel.all_tokens & ~channel.ask_token, 6
