"""The tasks of the samples in this folder. The study holds a digest of this text, so it must not change."""

from memgp.tasks import Action, ListTask, MachineTask, Span, Step, Task, option


class Opener(Task):
    name = "opener"
    inputs = ("card", "ask")
    classes = 3
    size_option = "cards"

    cards: Span = option(Span(1, 6), "Cards dealt", 1, 1000)

    def steps(self, rng):
        cards = rng.integers(0, 3, self.cards.draw(rng)).tolist()
        for card in cards:
            yield Step([card, 0])
        yield Step([0, 1], answer=cards[0])


class Shelf(ListTask):
    name = "shelf"
    inputs = ("order",)
    feedback = ("tail",)

    boxes: int = option(3, "Boxes stored", 1, 1000)

    def steps(self, rng):
        for box in rng.integers(1, 4, self.boxes).tolist():
            yield Step([box], Action.PUSH, item=box)
        for _ in range(self.boxes):
            yield Step([-1], Action.POP_TAIL)


class Thirds(MachineTask):
    name = "thirds"
    symbols = 2
    classes = 3

    def after(self, state, symbol):
        return (state + symbol) % 3

    def answer_in(self, state):
        return state
