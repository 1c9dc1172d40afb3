"""Recall by content: pairs of keys and values, and images."""

from memgp.engine import Trace
from memgp.tasks.strings.recall import PIXELS, SIDE

from ..drawing import BAD, GOOD, MUTED, NOW, Piece, tight, window
from .string import StringPicture
from .tape import LABEL, SOURCE, Rows, labelled

# An image with its caption, as lines of one width.
_Card = list[tuple[str, str]]


class Pairs(StringPicture):
    title, symbols_per_cell = "Keys and values", 2

    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self.cue = int(trace.episode.inputs[-1, 0])

    def symbols(self) -> list[str]:
        return [f"{key}→{value}" for key, value in zip(self.string[::2], self.string[1::2], strict=True)]

    def source(self, answer: int) -> int:
        return next(place + 1 for place in range(len(self.string) - 2, -1, -2) if self.string[place] == self.cue)

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        latest = dict(zip(self.string[:read:2], self.string[1:read:2], strict=False))
        key = self.string[(read - 1) // 2 * 2] if answer is None else self.cue
        keys = window(key, len(self.task.alphabet), (width - LABEL) // len("[0→0]"))
        pairs = ((f"{other}→{latest.get(other, '·')}", other == key) for other in keys)
        pieces: list[Piece] = [(f"[{text}]", NOW) if now else f" {text} " for text, now in pairs]
        return labelled("latest" if answer is None else f"key {self.cue}?", *pieces)


class Images(StringPicture):
    """Pixels are two characters wide where there is room, and else half a character high."""

    title = "Images"

    def rows(self, step: int, width: int, height: int) -> Rows:
        large = height > SIDE and width >= 3 * _card_width(large=True)
        across = max(1, width // _card_width(large))
        answer = step - self.first_ask
        cards: list[_Card] = []
        at, brackets, style = step, "[{}]", NOW
        if answer >= 0:
            at, brackets, style = self.string.index(int(self.wanted[answer])), "⟨{}⟩", SOURCE
            cards = self._question(answer, at, large)
        tall = len(_card("", "", 0, large))
        shelves = max(1, height // tall)
        if cards and shelves > 1:
            yield from _side_by_side([*cards, _legend(large)] if across > 4 else cards)
            cards, shelves = [], shelves - 1
        if (room := across - len(cards)) > 0:
            if shelves == 1:
                places = window(at, len(self.string), room)
            else:
                lines = window(at // room, -(-len(self.string) // room), shelves)
                places = range(lines.start * room, min(len(self.string), lines.stop * room))
            for place in places:
                caption = (brackets.format(place + 1), style) if place == at else (str(place + 1), MUTED)
                cards.append(_card(*caption, self.string[place], large, MUTED * (place > step)))
        for first in range(0, len(cards), across):
            yield from _side_by_side(cards[first : first + across])

    def _question(self, answer: int, place: int, large: bool) -> list[_Card]:
        cue, wanted = int(self.trace.episode.inputs[self.first_ask + answer, 0]), int(self.wanted[answer])
        given, wrong = self.given[answer], self.wrong[answer]
        caption = ("gave ✗", BAD) if wrong else ("gave ✓", GOOD)
        if 0 <= given < 2**PIXELS and given.is_integer():
            gave = _card(*caption, int(given), large, clean=wanted)
        else:
            gave = _padded([caption, (tight(given, 7), BAD), ("is no", MUTED), ("image", MUTED)], large)
        name = f"wanted ⟨{place + 1}⟩" if large and place < 99 else "wanted"
        return [_card("cue", NOW, cue, large, clean=wanted), _card(name, SOURCE, wanted, large), gave]


def _card_width(large: bool) -> int:
    return 2 * SIDE + 2 if large else SIDE + 3


def _padded(lines: _Card, large: bool) -> _Card:
    lines = lines + [("", "")] * ((SIDE + 1 if large else 4) - len(lines))
    return [(text.ljust(_card_width(large)), style) for text, style in lines]


def _legend(large: bool) -> _Card:
    return _padded([("", ""), ("▒▒ a pixel too many", MUTED), ("<> a pixel missing", MUTED)] if large else [], large)


def _card(
    caption: str, caption_style: str, image: int, large: bool, style: str = "", clean: int | None = None
) -> _Card:
    """In a large one, the pixels that differ from `clean` stand out."""
    pixels, right = _pixels(image), _pixels(image if clean is None else clean)
    if large:
        looks = {(1, 1): "██", (0, 0): "· ", (1, 0): "▒▒", (0, 1): "<>"}
        lines = ["".join(looks[pair] for pair in zip(*row, strict=True)) for row in zip(pixels, right, strict=True)]
    else:
        halves = zip(pixels[::2], [*pixels[1::2], [0] * SIDE], strict=True)
        lines = ["▕" + "".join(" ▀▄█"[a + 2 * b] for a, b in zip(*pair, strict=True)) + "▏" for pair in halves]
    return _padded([(caption, caption_style), *((line, style) for line in lines)], large)


def _pixels(image: int) -> list[list[int]]:
    bits = [int(bit) for bit in f"{image:0{PIXELS}b}"]
    return [bits[first : first + SIDE] for first in range(0, PIXELS, SIDE)]


def _side_by_side(cards: list[_Card]) -> Rows:
    for line in zip(*cards, strict=True):
        row: list[Piece] = []
        for text, style in line:
            row += [(text.rstrip(), style), " " * (len(text) - len(text.rstrip()))]
        yield row
