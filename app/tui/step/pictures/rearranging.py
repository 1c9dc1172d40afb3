"""The string tasks whose answers are symbols of the string."""

from collections import Counter
from functools import cached_property

from memgp.tasks.strings.missing_duplicate import HIDDEN
from memgp.tasks.strings.stack_manipulation import BITS, POP, PUSH_0

from ..drawing import MUTED, NOW, Piece
from .string import StringPicture, last_part
from .tape import LABEL, Row, labelled


class Reversed(StringPicture):
    title = "String, then last first"

    def source(self, answer: int) -> int:
        return len(self.string) - 1 - answer


class Twice(StringPicture):
    title = "String, then twice over"

    def source(self, answer: int) -> int:
        return answer % len(self.string)


class Alternate(StringPicture):
    title = "Symbols 2, 4, 6 …, then 1, 3, 5 …"

    def source(self, answer: int) -> int:
        half = len(self.string) // 2
        return 2 * answer + 1 if answer < half else 2 * (answer - half)


class Buckets(StringPicture):
    title = "String, then sorted"

    @cached_property
    def _order(self) -> list[int]:
        return sorted(range(len(self.string)), key=self.string.__getitem__)

    def source(self, answer: int) -> int:
        return self._order[answer]

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        counts = Counter(self.string[:read] if answer is None else self.wanted[answer + 1 :])
        buckets = "  ".join(f"{symbol}s: {counts[symbol]}" for symbol in self.task.alphabet)
        return labelled("read" if answer is None else "left", buckets)


class Twins(StringPicture):
    title = "Written twice, one bit hidden"

    def _twin(self, place: int) -> int:
        half = len(self.string) // 2
        return (place + half) % (2 * half) if place < 2 * half else place

    def running(self) -> list[Row]:
        """The second half has the first under it."""
        symbols = self.symbols()
        twins = [symbols[twin] if (twin := self._twin(place)) < place else "" for place in range(len(symbols))]
        return [Row("twin", twins, ahead=False)]

    def source(self, answer: int) -> int:
        return self._twin(self.string.index(HIDDEN))

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        return labelled("hidden", f"symbol {self.string.index(HIDDEN) + 1:,}, the twin of ⟨{self.source(0) + 1:,}⟩")


class Orders(StringPicture):
    title = "Stack and orders"

    def _places(self, read: int) -> list[int]:
        """Where each bit of the stack was given, bottom first."""
        places = []
        for place, symbol in enumerate(self.string[:read]):
            if symbol != POP:
                places.append(place)
            elif places:
                places.pop()
        return places

    def source(self, answer: int) -> int | None:
        places = self._places(len(self.string))
        return places[-1 - answer] if answer < len(places) else None

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        places = self._places(read)
        places = places[: max(0, len(places) - (answer or 0))]
        if not places:
            return labelled("stack", "empty")
        symbols = [self.string[place] for place in places[-width:]]
        *below, top = (str(symbol if symbol in BITS else symbol - PUSH_0) for symbol in symbols)
        size = f" top of {len(places):,}"
        room = max(2, width - LABEL - len(size) - 3)
        return labelled("stack", last_part(" ".join(below), room), (f"[{top}]", NOW), (size, MUTED))
