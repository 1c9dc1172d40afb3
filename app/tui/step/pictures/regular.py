"""The string tasks that a state machine answers."""

from typing import cast

from memgp.tasks.strings.expressions import MODULUS

from ..drawing import MUTED, NOW, Piece
from .string import MachinePicture
from .tape import labelled


class Ends(MachinePicture):
    title, running_label = "First and last", "differ"

    def source(self, answer: int) -> int:
        return len(self.string) - 1

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        first, last = self.string[0], self.string[read - 1]
        which = "last" if read == len(self.string) else "latest"
        return labelled("ends", f"first {first}, {which} {last}: {'the same' if first == last else 'they differ'}")


class Ones(MachinePicture):
    title, running_label = "Parity of the ones", "parity"

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        ones = sum(self.string[:read])
        return labelled("ones", f"{ones:,} in {read:,}: {'odd' if ones % 2 else 'even'}")


class Ring(MachinePicture):
    title, running_label = "Walk on a ring", "place"

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        places: list[Piece] = [("↶", MUTED)]
        for place in range(self.task.classes or 0):
            places += [("─", MUTED), (f"[{place}]", NOW) if place == self.states[read] else f" {place} "]
        move = ("← back", "· stay", "→ on")[self.string[read - 1]] if answer is None else ""
        return labelled("ring", *places, ("─↷  ", MUTED), move)


class Terms(MachinePicture):
    title, running_label = "Value modulo 5", "value"

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        finished, term, wants_digit = cast(tuple[int, int, bool], self.states[read])
        rest = "* …" if wants_digit else f"= {(finished + term) % MODULUS} (mod {MODULUS})"
        return labelled("so far", ("sum ", MUTED), f"{finished} + ", ("term ", MUTED), f"{term} {rest}")
