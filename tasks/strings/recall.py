"""Recall by content. Here the steps that ask carry a cue as their symbol."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

import numpy as np
from numpy.typing import NDArray

from ..episode import Episode, Floats
from ..errors import InputError, quoted
from ..options import Span, option
from .base import CONTEXT_SENSITIVE, MAX_LENGTH, MAX_TRAIN_LENGTH, REGULAR, String, StringTask, random_string
from .listing import spell_out
from .typed import cut_short, misplaced

SIDE = 5
PIXELS = SIDE * SIDE
# With these limits, a new image is seldom too near another, so drawing again soon ends.
MAX_IMAGES = 2_000
MAX_FLIPS = 3


class _CuedTask(StringTask):
    """The string ends in a cue for each answer, which comes as (cue, 1)."""

    _has_cues = True

    def _step_count(self, string: String, answers: Sequence[int]) -> int:
        return len(string)

    def _size_of(self, string: String) -> int:
        return len(string) // 2

    def _string_in(self, rows: Floats) -> String:
        symbols = rows[:, 0].tolist()
        for step, symbol in enumerate(symbols, 1):
            self._check_symbol(step, symbol)
        return [int(symbol) for symbol in symbols]


class AssociativeRecall(_CuedTask):
    """Read random keys and values 0-7 in turn, then one of those keys. Answer its latest value.

    Example: 1=5 2=7 1=3 ?1 gives 3
    """

    name = "associative-recall"
    level = REGULAR
    symbols = 8
    classes = 8
    _separators = "=:?"
    sequence_hint = "keys and values 0-7, then a key: 1=5 2=7 ?1"

    length: Span = option(Span(41, 500), "Pairs in a test string", 1, MAX_LENGTH)
    train_length: Span = option(Span(1, MAX_TRAIN_LENGTH), "Pairs in a training string", 1, MAX_TRAIN_LENGTH)

    def draw(self, length: int, rng: np.random.Generator) -> String:
        pairs = random_string(self.alphabet, 2 * length, rng)
        return pairs + random_string(sorted(set(pairs[::2])), 1, rng)

    def answers_to(self, string: String) -> Sequence[int]:
        latest = dict(zip(string[:-1:2], string[1::2], strict=True))
        return [latest[string[-1]]]

    def strings(self, length: int) -> Iterator[String]:
        for pairs in product(self.alphabet, repeat=2 * length):
            for key in sorted(set(pairs[::2])):
                yield (*pairs, key)

    def check(self, string: String) -> None:
        if len(string) == 1:
            raise cut_short(1, "a value, and then the key to ask for")
        if len(string) % 2 == 0:
            raise cut_short(len(string), "the key to ask for")
        keys = sorted(set(string[:-1:2]))
        if string[-1] not in keys:
            raise misplaced(len(string) - 1, str(string[-1]), "a key that was stored: " + " ".join(map(str, keys)))


class ImageRecall(_CuedTask):
    """Read random 5x5 images, then each again, in random order, with some pixels flipped. Answer the clean images.

    An image is one word of 25 bits, whose highest is the top left pixel. Images are drawn so that the
    clean one is always strictly the nearest stored one, as the task would otherwise be ambiguous.

    Example: 11111/00000/00000/00000/00000 ? 11110/00000/00100/00000/00000 gives 11111/00000/00000/00000/00000
    """

    name = "image-recall"
    level = CONTEXT_SENSITIVE
    symbols = 2**PIXELS
    classes = None
    sequence_hint = "images such as 01110/10001/11111/10001/10001, then ?, then a noisy copy of each"

    length: Span = option(Span(41, 500), "Images in a test episode", 1, MAX_IMAGES)
    train_length: Span = option(Span(1, MAX_TRAIN_LENGTH), "Images in a training episode", 1, MAX_TRAIN_LENGTH)
    flips: int = option(2, "Pixels that are flipped in each noisy image", 0, MAX_FLIPS)

    def draw(self, length: int, rng: np.random.Generator) -> String:
        flipped = rng.random((length, PIXELS)).argsort(axis=1)[:, : self.flips]
        noise = (1 << flipped).sum(axis=1)
        clean = np.zeros(length, np.int64)
        unclear = np.arange(length)
        while len(unclear):
            clean[unclear] = rng.integers(0, 2**PIXELS, len(unclear))
            unclear = self._unclear(clean, clean ^ noise, unclear)
        return [*clean.tolist(), *rng.permutation(clean ^ noise).tolist()]

    def answers_to(self, string: String) -> Sequence[int]:
        clean, noisy = _halves(string)
        return [clean[index] for index in _distances(noisy, clean).argmin(axis=1).tolist()]

    def strings(self, length: int) -> Iterator[String]:
        def choices(left: int) -> Iterator[tuple[String, int | None]]:
            return (([image], left - 1 or None) for image in self.alphabet)

        masks = [sum(1 << pixel for pixel in pixels) for pixels in combinations(range(PIXELS), self.flips)]
        for clean in spell_out(length, choices):
            copies = [self._clear_copies(image, masks, clean) for image in clean]
            if all(copies):
                for order in permutations(copies):
                    yield from ((*clean, *noisy) for noisy in product(*order))

    def every_episode(self, size: int, most_symbols: int = 0) -> None:
        """One image alone can be any of 33 million."""

    def check(self, string: String) -> None:
        if len(string) % 2:
            raise InputError(f"the number of images, {len(string)}, is odd. Give one noisy image for each clean one.")
        clean, noisy = _halves(string)
        distances = _distances(noisy, clean)
        nearest_counts = (distances == distances.min(axis=1, keepdims=True)).sum(axis=1)
        for index in np.flatnonzero(nearest_counts > 1):
            raise InputError(f"image {len(clean) + index + 1} is equally near two stored ones. Bring it nearer to one.")

    def from_words(self, words: Sequence[str]) -> Episode | None:
        if not any("/" in word or len(word) >= PIXELS for word in words):
            return None
        clean, mark, noisy = (part.split() for part in " ".join(words).partition("?"))
        if mark and len(clean) != len(noisy):
            raise InputError(f"{len(clean)} images stand before the ? and {len(noisy)} after it. Give as many of each.")
        return self._typed_episode([_read_image(number, word) for number, word in enumerate(clean + noisy, 1)])

    def show_symbol(self, symbol: float) -> str:
        pixels = f"{int(symbol):0{PIXELS}b}"
        return "/".join(pixels[first : first + SIDE] for first in range(0, PIXELS, SIDE))

    def show_item(self, item: float) -> str:
        is_image = 0 <= item < 2**PIXELS and item == int(item)
        return self.show_symbol(item) if is_image else f"{item:g}"

    def _unclear(
        self, clean: NDArray[np.int64], noisy: NDArray[np.int64], fresh: NDArray[np.int64]
    ) -> NDArray[np.int64]:
        """Those of the freshly drawn images that can be mistaken for another, or another for them."""
        near = _distances(noisy[fresh], clean) <= self.flips
        if len(fresh) < len(clean):
            near |= _distances(clean[fresh], noisy) <= self.flips
        return np.compress(np.count_nonzero(near, axis=1) > 1, fresh)

    def _clear_copies(self, image: int, masks: Sequence[int], clean: String) -> list[int]:
        copies = [image ^ mask for mask in masks]
        near_counts = (_distances(copies, clean) <= self.flips).sum(axis=1)
        return [copy for copy, count in zip(copies, near_counts, strict=True) if count == 1]


def _halves(string: String) -> tuple[String, String]:
    return string[: len(string) // 2], string[len(string) // 2 :]


def _distances(rows: String | NDArray[np.int64], columns: String | NDArray[np.int64]) -> NDArray[np.uint8]:
    """How many pixels differ, for each pair of images."""
    return np.bitwise_count(np.bitwise_xor.outer(np.asarray(rows, np.uint32), np.asarray(columns, np.uint32)))


def _read_image(number: int, word: str) -> int:
    if not re.fullmatch(r"[01]{5}(/?[01]{5}){4}", word):
        raise InputError(f"image {number}: write 5 rows of 5 bits, with / between the rows, not {quoted(word)}.")
    return int(word.replace("/", ""), 2)
