"""Each string task against a plain version of its rule, and the protocol that they share."""

import ast
import math
import operator
import re
from functools import cache
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.tasks import InputError
from memgp.tasks.episode import MAX_STEPS
from memgp.tasks.strings import STRING_TASKS

TASKS = {kind.name: kind() for kind in STRING_TASKS}
LISTED = [name for name in TASKS if name != "image-recall"]
OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}


def text_of(string):
    return "".join("01234+-*()x="[symbol] for symbol in string)


def digits(string):
    return "".join(map(str, string))


def value(text):
    def walk(node):
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.UnaryOp):
            return -walk(node.operand)
        return OPERATIONS[type(node.op)](walk(node.left), walk(node.right))

    return walk(ast.parse(text, mode="eval").body) % 5


def solutions(string):
    left, right = text_of(string).split("=")
    return [x for x in range(5) if value(left.replace("x", str(x))) == int(right)]


def final_stack(string):
    top_first = []
    for symbol in string:
        top_first = top_first[1:] if symbol == 2 else [symbol % 3, *top_first]
    return [*top_first, 2]


def hidden_bits(string):
    text = digits(string).removesuffix("3")
    return [bit for bit in (0, 1) if re.fullmatch(r"([01]+)\1", text.replace("2", str(bit)))]


def binary(combine, string):
    left, right = (sum(int(bit) * 2**place for place, bit in enumerate(part)) for part in digits(string).split("2"))
    result, bits = combine(left, right), []
    while result:
        result, bit = divmod(result, 2)
        bits.append(bit)
    return [*bits, 2]


def root_bits(string):
    number, root, bits = int(digits(string), 2), 0, []
    for place in reversed(range(math.ceil(len(string) / 2))):
        bits.append(int((root + 2**place) ** 2 <= number))
        root += bits[-1] * 2**place
    return bits


def nearest_images(string):
    clean, noisy = string[: len(string) // 2], string[len(string) // 2 :]
    return [image for cue in noisy for image in clean if (image ^ cue).bit_count() <= 2]


def cancels_out(string):
    text = "".join("()[]{}<>"[symbol] for symbol in string)
    for _ in string:
        text = re.sub(r"\(\)|\[\]|\{\}|<>", "", text)
    return [int(not text)]


PLAIN = {
    "even-pairs": lambda s: [(digits(s).count("01") + digits(s).count("10")) % 2],
    "parity-check": lambda s: [sum(s) % 2],
    "cycle-navigation": lambda s: [(s.count(2) - s.count(0)) % 5],
    "modular-arithmetic": lambda s: [value(text_of(s))],
    "reverse-string": lambda s: list(reversed(s)),
    "stack-manipulation": final_stack,
    "modular-brackets": lambda s: [value(text_of(s))],
    "solve-equation": solutions,
    "duplicate-string": lambda s: s * 2,
    "missing-duplicate": hidden_bits,
    "odds-first": lambda s: [bit for odd in (1, 0) for place, bit in enumerate(s) if place % 2 == odd],
    "binary-addition": lambda s: binary(operator.add, s),
    "binary-multiplication": lambda s: binary(operator.mul, s),
    "compute-sqrt": root_bits,
    "bucket-sort": lambda s: [digit for digit in range(5) for _ in range(s.count(digit))],
    "associative-recall": lambda s: [s[place + 1] for place in range(0, len(s) - 1, 2) if s[place] == s[-1]][-1:],
    "image-recall": nearest_images,
    "dyck": cancels_out,
}
STRING_LENGTH = {
    "modular-arithmetic": lambda n: n - 1 + n % 2,
    "stack-manipulation": lambda n: max(n, 2),
    "missing-duplicate": lambda n: max(n, 2),
    "solve-equation": lambda n: max(n, 3),
    "binary-addition": lambda n: max(n, 3),
    "binary-multiplication": lambda n: max(n, 3),
    "associative-recall": lambda n: 2 * n + 1,
    "image-recall": lambda n: 2 * n,
}


def string_in(name, episode):
    return [int(symbol) for symbol, ask in episode.inputs if not ask or name.endswith("recall")]


@pytest.mark.parametrize("name", TASKS)
@settings(max_examples=25)
@given(length=st.integers(1, 8) | st.integers(9, 120), seed=st.integers(0, 2**32))
def test_an_episode_follows_the_plain_rule(name, length, seed):
    task = TASKS[name]
    episode = task.sized(length).episode(np.random.default_rng(seed))
    string = string_in(name, episode)
    answers = PLAIN[name](string)
    reading = len(episode) - len(answers)
    assert episode.size == length
    assert len(string) == STRING_LENGTH.get(name, int)(length) or (name, len(string)) == ("dyck", length // 2 * 2)
    assert episode.answers[reading:].tolist() == answers
    assert np.isnan(episode.answers[:reading]).all()
    assert episode.inputs[:, 1].tolist() == [0] * reading + [1] * len(answers)
    assert not episode.inputs[len(string) :, 0].any()
    assert episode.items.tolist() == episode.inputs[:, 0].tolist()
    assert task.classes is None or set(answers) <= set(range(task.classes))
    typed = task.from_words([task.show_symbol(symbol) for symbol in string])
    for again in (typed, task.from_rows(episode.inputs)):
        np.testing.assert_array_equal(again.inputs, episode.inputs)
        np.testing.assert_array_equal(again.answers, episode.answers)


@pytest.mark.parametrize("name", TASKS)
def test_the_example_in_the_docstring(name):
    task = TASKS[name]
    typed, answers = task.__doc__.split("Example: ")[1].strip().split(" gives ")
    episode = task.from_words(typed.split())
    assert [task.show_item(answer) for answer in episode.answers if not math.isnan(answer)] == answers.split()
    assert task.level in ("regular", "context-free", "context-sensitive")


@pytest.mark.parametrize("name", LISTED)
def test_every_episode_holds_all_that_is_drawn_once(name):
    for length in (1, 2) if name == "associative-recall" else (1, 2, 3, 4, 5, 6):
        listed = [tuple(string) for string in TASKS[name].strings(length)]
        drawn = {tuple(string_in(name, episode)) for episode in TASKS[name].sized(length).episodes(40)}
        assert drawn <= set(listed)
        assert len(listed) == len(set(listed))
    episodes = list(TASKS[name].every_episode(1))
    assert [string_in(name, episode) for episode in episodes] == [list(string) for string in TASKS[name].strings(1)]
    assert {episode.size for episode in episodes} == {1}


@pytest.mark.parametrize("name", [name for name in LISTED if name != "associative-recall"])
def test_the_strings_listed_are_those_that_may_be_typed(name):
    task = TASKS[name]
    length = 3 if name in ("modular-arithmetic", "solve-equation") else 4

    def accepted(string):
        try:
            task.check(string)
            return bool(task.answers_to(string))
        except InputError:
            return False

    assert set(map(tuple, task.strings(length))) == set(filter(accepted, product(task.alphabet, repeat=length)))


def test_the_number_of_bracketed_expressions():
    @cache
    def count(n):
        return 5 if n <= 4 else sum(count(left) * 3 * count(n - 3 - left) for left in range(1, n - 3))

    for n in range(1, 11):
        assert len(set(TASKS["modular-brackets"].strings(n))) == count(n)


@pytest.mark.parametrize("name", ["reverse-string", "associative-recall", "image-recall"])
def test_too_many_strings_are_not_listed(name):
    assert TASKS[name].every_episode(40) is None


@pytest.mark.parametrize("name", TASKS)
def test_only_a_test_sees_long_strings(name):
    task = TASKS[name]
    for purpose in ("training", "validation", "curve"):
        assert all(1 <= episode.size <= 40 for episode in task.sized(300).episodes(15, 3, purpose))
    assert all(41 <= episode.size <= 500 for episode in task.episodes(5))
    assert task.training_limit == 40
    assert task.replace(train_length="2-9").training_limit == 9
    with pytest.raises(InputError, match="from 1 to 40"):
        task.replace(train_length=41)


def test_a_seed_repeats_and_each_purpose_has_its_own_strings():
    def drawn(purpose):
        return [episode.inputs.tolist() for episode in TASKS["bucket-sort"].episodes(3, 7, purpose)]

    assert drawn("training") == drawn("training") != drawn("validation")


@pytest.mark.parametrize("name", ["duplicate-string", "solve-equation", "binary-multiplication", "modular-arithmetic"])
def test_the_longest_string_fits(name):
    (episode,) = TASKS[name].sized(100_000).episodes(1)
    assert 100_000 <= len(episode) <= MAX_STEPS
    with pytest.raises(InputError, match="100,000"):
        TASKS[name].sized(100_001)


def test_listing_long_expressions_needs_no_recursion():
    assert len(next(TASKS["modular-brackets"].strings(20_000))) == 20_000


@pytest.mark.parametrize("flips", [0, 1, 2, 3])
def test_the_clean_image_is_strictly_the_nearest(flips):
    (episode,) = TASKS["image-recall"].replace(flips=flips, length=2000).episodes(1)
    clean, noisy = episode.inputs[:, 0].astype(np.uint32).reshape(2, -1)
    answers = episode.answers[2000:].astype(np.uint32)
    assert (np.bitwise_count(noisy ^ answers) == flips).all()
    assert ((np.bitwise_count(noisy[:, None] ^ clean) <= flips).sum(axis=1) == 1).all()
    assert sorted(answers) == sorted(clean)
    assert answers.tolist() != clean.tolist()


def test_listed_images_are_valid():
    for string in islice(TASKS["image-recall"].strings(2), 20):
        assert sorted(nearest_images(string)) == sorted(string[:2])


@pytest.mark.parametrize("kinds", [1, 2, 4])
@pytest.mark.parametrize("length", [2, 9, 40])
def test_half_of_the_brackets_are_balanced(kinds, length):
    episodes = list(TASKS["dyck"].replace(kinds=kinds, length=length).episodes(400))
    strings = [string_in("dyck", episode) for episode in episodes]
    assert [episode.answers[-1] for episode in episodes] == [cancels_out(string)[0] for string in strings]
    assert 160 < sum(episode.answers[-1] for episode in episodes) < 240
    assert {symbol for string in strings for symbol in string} == set(range(2 * kinds))
