"""Learning from stored examples, some of which may be wrong. Nothing here sees the part that is held out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from memgp.tasks.episode import Floats

from ...functions.builtin import CONST
from ...functions.numbers import is_name
from ...memories import Register
from ...objectives.examples.description_length import BITS_PER_NODE, SMALLEST_ERROR, Answers, bits_of_number
from ...objectives.examples.objective import Imitation
from ...rules.listing import Listing
from ...rules.syntax import Effect, Name, Number, Rule
from ...runtime.data import typed
from ...runtime.layout import OUTPUT
from ...search.learner import Assignment
from ...search.reviewer import Grade
from ..crew import Brood
from ..front import Candidate, Front
from ..genomes.genome import Genome, Genomes, gathered
from ..genomes.primitives import Primitives
from ..restarts import Restart
from .cases import Example, steps_of
from .delays import delays
from .excerpts import Excerpts
from .judges import ErrorJudge, Judge
from .scoring import Scores, Scoring

# The validation set is the training part, up to so many steps in all and so many of one sequence.
_VALIDATION_STEPS, _LONGEST_VALIDATED = 200_000, 20_000
# Constants are fitted on a smaller part.
_FITTING_STEPS, _LONGEST_FITTED = 10_000, 2000
_MOST_ROWS_FOR_PRIMITIVES = 100_000
# A pick with no wrong answer settles so many times sooner.
_FLAWLESS_HASTE = 4
# A program is worth minimising if it would be the pick with this share of its nodes.
_HOPED_SHARE = 0.6
_ROUNDING_BITS = 1e-6
_LONGEST_DELAY = 12


@dataclass
class _Standing:
    """`unchanged` counts the generations since the description last got clearly shorter than `least_bits`."""

    least_bits: float | None = None
    unchanged: int = 0
    is_flawless: bool = False
    # The size and the loss of each program that minimising began with or ended in.
    minimised: list[tuple[int, float]] = field(default_factory=list)
    is_settled: bool = False


class ExampleScoring(Scoring):
    """A case is one answer. The champion is the program that describes the training answers in the fewest bits."""

    trades_loss_for_size = True

    def __init__(self, assignment: Assignment, stored: Any = None) -> None:
        assert isinstance(assignment.objective, Imitation)
        self._objective, self._task = assignment.objective, assignment.objective.task
        training, columns = self._task.training, self._task.columns
        rows = training.inputs[:: 1 + len(training.inputs) // _MOST_ROWS_FOR_PRIMITIVES]
        super().__init__(assignment, Primitives(self._task, assignment.settings, rows, real_answers=columns.is_real))
        if columns.is_real:
            self._judge: Judge = ErrorJudge(self.crew, self.tuning, columns.spread)
        else:
            self._judge = Judge(self.crew, self.tuning)
        self.haste, self.is_cheap = self._judge.haste, self._judge.is_cheap
        steps = steps_of([Example(training.inputs, training.answers[:, None])], self.primitives)
        self._excerpts = Excerpts(steps._replace(starts=training.starts), self._judge.sample_cases)
        self._validation = self._excerpts.first(_VALIDATION_STEPS, _LONGEST_VALIDATED)
        self._fitting = self._excerpts.first(_FITTING_STEPS, _LONGEST_FITTED)
        self._wanted = training.answers[training.asked]
        classes = 0 if columns.is_real else max(2, len(np.unique(self._wanted)))
        self._answers = Answers(len(self._validation.cases), classes)
        self._objective.picked_by = self._answers.rule
        self._standing = _Standing() if stored is None else typed(stored, _Standing)
        self._tell_run()

    # Losses

    def score(self, brood: Brood, restart: Restart) -> Scores:
        self._standing.unchanged += self.haste
        return self._judge.scores(brood, self._excerpts.sample(self.tuning.sample_episodes, restart.number), restart)

    def check(self, brood: Brood) -> Floats:
        return self._judge.scores(brood, self._excerpts.sample(self.tuning.sample_episodes, 1), Restart()).losses

    def refine(self, genomes: Genomes) -> None:
        self._judge.refine(genomes, self._fitting)

    def validate(self, genomes: Genomes) -> Floats:
        return self._judge.losses(genomes, self._validation)

    def fitness(self, loss: float) -> float:
        return 100 * (1 - loss)

    def guesses(self, restart: Restart) -> Sequence[Genome]:
        if restart.age:
            return ()
        if restart.number or not self.tuning.delays:
            return [self._constant.genome]
        comparisons = [name for name in ("eq", "ne") if self._answers.classes and self.primitives.allows(name)]
        places = range((self.assignment.settings.population or 0) // 4)
        delayed = chain(*(delays(self.primitives, _LONGEST_DELAY, places, name) for name in ("", *comparisons)))
        most_nodes = self.assignment.settings.max_nodes or math.inf
        return [self._constant.genome, *(each for each in delayed if each["node_count"] <= most_nodes)]

    # The pick

    def _bits(self, genome: Genome, loss: float, share_of_nodes: float = 1.0) -> float:
        """A constant answer costs nothing, so any other program must earn all its nodes."""
        nodes, channels = genome["nodes"][: genome["length"]], self.primitives.channels
        numbers = nodes["value"][(nodes["op"] == CONST) & ~is_name(nodes["value"])].tolist()
        # A guard counts as no node, but one that lists many symbols could learn noise by heart.
        guards = nodes[nodes["guard"] != 0][["part", "guard"]].tolist()
        bits = sum(math.log2(math.comb(len(channels[part].symbols), tokens.bit_count())) for part, tokens in guards)
        bits += sum(map(bits_of_number, [*numbers, *genome["memories"]["start"].tolist()]))
        is_constant = genome["node_count"] == 2 and nodes["op"][-1] == CONST and not guards
        of_program = 0.0 if is_constant else bits + BITS_PER_NODE * int(genome["node_count"])
        return share_of_nodes * of_program + self._answers.bits(loss)

    @cached_property
    def _constant(self) -> Candidate:
        values, counts = np.unique(self._wanted, return_counts=True)
        best = values[counts.argmax()] if self._answers.classes else float(f"{self._wanted.mean():.4g}")
        word = self._task.columns.answer.word_for(best)
        rule = Rule(Effect(OUTPUT, "", (Name(word) if isinstance(word, str) else Number(float(word)),)))
        genome = self.coder.genome(Listing((Register(OUTPUT),), (rule,)))
        return Candidate(genome, float(self.validate(gathered([genome]))[0]), self.coder)

    def pick(self, front: Front, champion: Candidate | None, latest: Candidate) -> Candidate:
        """Of equals, the latest is picked only if it is a minimised form."""
        is_minimised = (latest.size, latest.loss) in self._standing.minimised[-1:]
        rivals = [*[latest] * is_minimised, champion or self._constant, *front, latest]
        pick, standing = min(rivals, key=lambda each: self._bits(each.genome, each.loss)), self._standing
        bits = self._bits(pick.genome, pick.loss)
        if standing.least_bits is None or bits <= standing.least_bits - BITS_PER_NODE:
            standing.least_bits, standing.unchanged = bits, 0
        standing.is_flawless = pick.loss <= SMALLEST_ERROR * (not self._answers.classes)
        standing.is_settled = self._has_waited and self._next_to_minimise(front, pick) is None
        self._tell_run()
        return pick

    @property
    def _has_waited(self) -> bool:
        standing = self._standing
        return standing.unchanged * (_FLAWLESS_HASTE if standing.is_flawless else 1) >= self.tuning.settle

    def _tell_run(self) -> None:
        self.reviewer.grade = Grade.ACCEPTED if self._standing.is_flawless else Grade.FAULTY
        self._objective.nothing_better = self._standing.is_settled

    @property
    def is_unsettled(self) -> bool:
        return not self._standing.is_settled

    @property
    def grade(self) -> Grade:
        """No pick is final, as a shorter description may turn up."""
        return Grade.FAULTY

    def crown(self, champion: Candidate, grade: Grade) -> None:
        """`pick` has told the run."""

    def seems_solved(self, candidate: Candidate) -> bool:
        return False

    def examine(self, candidate: Candidate, champion: Candidate) -> Grade:
        return Grade.FAULTY

    # Minimising

    def _next_to_minimise(self, front: Front, champion: Candidate) -> Candidate | None:
        hopeful = min([champion, *front], key=lambda each: self._bits(each.genome, each.loss, _HOPED_SHARE))
        waiting = [each for each in (hopeful, champion) if (each.size, each.loss) not in self._standing.minimised]
        return next((each for each in waiting if each.size > 2 and self.tuning.minimise), None)

    def worth_minimising(self, front: Front, champion: Candidate, restart: Restart) -> Candidate | None:
        is_time = restart.is_over(self.tuning) or self._has_waited or self._standing.is_flawless
        if is_time and (candidate := self._next_to_minimise(front, champion)):
            self.note_minimised(candidate)
            return candidate
        return None

    def note_minimised(self, candidate: Candidate) -> None:
        self._standing.minimised.append((candidate.size, candidate.loss))

    def as_good(self, genomes: Genomes, solution: Genome) -> Sequence[int]:
        """Those whose description is no longer. If there are none, the smaller ones are fitted anew."""
        if not (places := self._no_longer(genomes, solution)) and not self.is_cheap:
            for place in np.flatnonzero(genomes["node_count"] < solution["node_count"]).tolist():
                self.refine(genomes[place : place + 1])
            places = self._no_longer(genomes, solution)
        return places

    def _no_longer(self, genomes: Genomes, solution: Genome) -> list[int]:
        allowed, *losses = self.validate(gathered([solution, *genomes])).tolist()
        bar = self._bits(solution, allowed) + _ROUNDING_BITS
        return [place for place, loss in enumerate(losses) if self._bits(genomes[place], loss) <= bar]

    def save(self) -> Any:
        return dict(vars(self._standing))
