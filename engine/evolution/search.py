"""The search for rules: one loop for answers, stored examples and rewards. docs/search.md has it as pseudocode."""

import random
from itertools import islice
from typing import Any

import numpy as np

from ..rules.cost import cost
from ..rules.moves import finite_forms
from ..runtime.data import typed
from ..search.learner import Assignment, FrontRow, Progress
from ..search.reviewer import Grade
from .ancestor import ancestor_of
from .front import Candidate, undominated
from .genomes.genome import Genome, Genomes, gathered
from .migration import migrated_scoring, migrated_state
from .minimising import Minimiser, Minimising
from .population import Breeder, Parents
from .restarts import new_restart
from .scoring.registry import scoring_for
from .scoring.scoring import Scores, Scoring, Superseded
from .selection.selection import Listed, tournaments
from .state import State, restored_state, stored_state

USUAL_MAX_NODES = 70
# In generations: how often the best program is validated, the others of the front are, and episodes may get longer.
_VALIDATION_PERIOD, _FRONT_PERIOD, _LEVEL_PERIOD = 5, 25, 3
_MOST_SETBACKS = 3
# A restart from the front begins with so many of its best rows, and allows so many nodes more than the largest has.
_ROWS_REVISITED, _ROOM_ON_REVISIT = 6, 10
# A front that has not improved since its last visit is revisited so much less often.
_STALE_SHARE = 0.2
# A loss below this share of another is far better.
_FAR_BETTER = 0.7
# Minimising cannot undo a clumsy plan, so a solution of more nodes than this gets a second try.
_PLAIN_NODES = 8
# Above this size, the second try lasts as long as the first did, up to so many times its usual length.
_READABLE_NODES, _LONGEST_SECOND_TRY = 20, 20
_MOST_FINITE_FORMS, _MOST_FINITE_EXAMINED = 100, 3


class Search:
    def __init__(self, assignment: Assignment) -> None:
        self._settings, self._reviewer = assignment.settings, assignment.reviewer
        self._tuning, self._size = self._settings.tuning, self._settings.population or 0
        self._adopt(scoring_for(assignment))

    def _adopt(self, scoring: Scoring) -> None:
        self._scoring, self._breeder = scoring, Breeder(scoring.primitives, self._tuning, self._size)
        self._minimiser = Minimiser(scoring, self._breeder)
        self._ancestor = ancestor_of(self._settings, scoring.primitives)
        self._state = State(new_restart(0, scoring.primitives.kinds, self._tuning))
        self._shown_front: tuple[tuple[Candidate, ...], tuple[FrontRow, ...]] = (), ()

    @property
    def next_cost(self) -> int:
        return self._size

    def advance(self) -> Progress:
        self._reviewer.count_generation()
        try:
            best, mean, evaluations = self._minimise() if self._state.minimising else self._evolve()
        except Superseded as superseded:
            champion = self._state.champion
            self._adopt(superseded.by)
            self._state.elite = champion.genome if champion else None
            best, mean, evaluations = self._evolve()
        state, fitness = self._state, self._scoring.fitness
        assert state.champion
        self._reviewer.minimising = self._goes_on_if_solved
        return Progress(
            state.champion.rules, fitness(best), fitness(mean), evaluations, self._front(), state.restart.number
        )

    @property
    def _goes_on_if_solved(self) -> bool:
        return self._state.minimising is not None or self._wants_second_try or self._scoring.is_unsettled

    def _front(self) -> tuple[FrontRow, ...]:
        rows = self._state.front.rows
        if rows is not self._shown_front[0]:
            fitness = self._scoring.fitness
            self._shown_front = rows, tuple(FrontRow(row.size, fitness(row.loss), row.rules) for row in rows)
        return self._shown_front[1]

    # Evolving

    def _evolve(self) -> tuple[float, float, int]:
        """One generation. Gives its least and its mean loss, and its evaluations."""
        state, scoring, restart = self._state, self._scoring, self._state.restart
        parents = state.parents or self._first_parents()
        if state.minimising:
            return self._minimise()
        self._breeder.configure(restart.memory_kinds, admits_immigrants=True)
        elite = [] if state.elite is None else [state.elite]
        brood = self._breeder.brood(parents, [*elite, *scoring.guesses(restart)][: self._size], self._most_nodes())
        scores, genomes = scoring.score(brood, restart), brood.genomes
        sizes = np.ascontiguousarray(genomes["node_count"])
        best_first = np.lexsort((sizes, scores.losses))
        least, mean = float(scores.losses[best_first[0]]), float(scores.losses.mean())
        state.parents, state.elite = self._parents(genomes, sizes, scores), genomes[best_first[0]]
        state.first_try += scoring.grade is Grade.FAULTY
        state.second_try += self._wants_second_try

        was_age, restart.age, restart.idle = restart.age, restart.age + scoring.haste, restart.idle + scoring.haste
        if restart.age % _LEVEL_PERIOD == 0 and 1 - least >= self._tuning.curriculum_accuracy:
            restart.level = min(restart.level + 1, scoring.levels - 1)
        if was_age % _VALIDATION_PERIOD < scoring.haste or scoring.is_flawless(least):
            is_front_due = was_age % _FRONT_PERIOD < scoring.haste and scoring.keeps_whole_front
            others: Any = undominated(scores.losses, sizes) if is_front_due else []
            finalists = gathered(
                [genomes[index] for index in dict.fromkeys([*best_first[: scoring.finalists], *others])]
            )
            scoring.refine(finalists)
            self._validate(finalists)
        if restart is state.restart and not state.minimising:
            self._end_restart_if_due()
        return least, mean, self._size

    def _end_restart_if_due(self) -> None:
        state = self._state
        assert state.champion
        if candidate := self._scoring.worth_minimising(state.front, state.champion, state.restart):
            self._begin_minimising(candidate.genome)
        elif state.restart.is_over(self._tuning):
            self._restart()

    def _first_parents(self) -> Parents:
        """A given program may be a dead end, so only every other restart descends from it."""
        state = self._state
        if state.restart.revisited_nodes:
            rows = gathered([row.genome for row in state.front.rows[-_ROWS_REVISITED:]])
            state.elite = rows[-1]
            return Parents(rows, Listed(np.arange(self._size) % len(rows)))
        if self._ancestor is None or state.restart.number % 2 or self._scoring.grade is not Grade.FAULTY:
            return self._breeder.nobody()
        state.elite, ancestors = self._ancestor, gathered([self._ancestor])
        self._validate(ancestors)
        return Parents(ancestors, Listed(np.zeros(self._size, np.int64)))

    def _parents(self, genomes: Genomes, sizes: Any, scores: Scores) -> Parents:
        seed, tuning = random.getrandbits(62), self._tuning
        if tuning.selection == "tournament":
            return Parents(genomes, tournaments(scores.losses, sizes, self._size, tuning.tournament_size, seed))
        return Parents(genomes, scores.lexicase(sizes, seed))

    def _most_nodes(self) -> int:
        state, tuning = self._state, self._tuning
        extra = 4 * (self._scoring.primitives.task.output_count - 1)
        extra += 0 if self._ancestor is None else int(self._ancestor["node_count"])
        first = max(tuning.first_nodes + extra, state.restart.revisited_nodes + _ROOM_ON_REVISIT)
        grown = first + state.restart.age // tuning.generations_per_node
        most = min(grown, self._settings.max_nodes or USUAL_MAX_NODES + extra)
        return min(most, state.champion.size - 1) if state.champion and self._wants_second_try else most

    def _validate(self, genomes: Genomes) -> None:
        """Each generation has other cases, so its best are compared with earlier ones on the validation set."""
        state, scoring, restart = self._state, self._scoring, self._state.restart
        losses = scoring.validate(genomes)
        for genome, loss in zip(genomes, losses.tolist(), strict=True):
            if state.front.would_take(genome["node_count"], loss):
                state.front.add(Candidate(genome, loss, scoring.coder))
        leader = int(np.argmin(losses))
        if scoring.is_progress(float(losses[leader]), restart.record):
            restart.record, restart.idle = float(losses[leader]), 0
        candidate = Candidate(genomes[leader], float(losses[leader]), scoring.coder)
        if scoring.grade is Grade.FAULTY:
            pick = scoring.pick(state.front, state.champion, candidate)
            if pick is not state.champion:
                self._crown(pick, Grade.FAULTY)
        if scoring.seems_solved(candidate) and self._examine(candidate) is not Grade.FAULTY:
            self._begin_minimising(candidate.genome)

    def _restart(self) -> None:
        state, kinds = self._state, self._scoring.primitives.kinds
        if self._lacks_only_a_proof:
            kinds = [kind for kind in kinds if kind.single or kind.has_capacity] or kinds
        state.restart = new_restart(state.restart.number + 1, kinds, self._tuning, self._needed_kinds())
        best, restart = state.front.rows[-1], state.restart
        is_new_best = self._scoring.is_progress(best.loss, state.revisited_loss)
        odds = self._tuning.revisits * (1 if is_new_best else _STALE_SHARE)
        if self._scoring.grade is Grade.FAULTY and random.random() < odds:
            state.revisited_loss = best.loss
            restart.kinds, restart.revisited_nodes = [kind.kind for kind in kinds], best.size
            restart.level = (self._scoring.levels - 1) * (1 - best.loss >= self._tuning.curriculum_accuracy)
        state.parents = state.elite = None

    def _needed_kinds(self) -> set[str]:
        """At the end of a restart: the best program's kinds, if it does far better than registers alone have done."""
        state, ended, best = self._state, self._state.restart, self._state.front.rows[-1]
        if ended.record is not None and all(kind.single for kind in ended.memory_kinds):
            state.registers_loss = min(ended.record, state.registers_loss or ended.record)
        if state.registers_loss is None or not 0 <= best.loss < _FAR_BETTER * state.registers_loss:
            return set()
        return {memory.kind for memory in best.rules.memories if not memory.single}

    # Solutions

    @property
    def _lacks_only_a_proof(self) -> bool:
        """Such a champion may have a rival with finitely many states."""
        return self._scoring.has_proofs and self._scoring.grade is Grade.UNFAULTED

    @property
    def _wants_second_try(self) -> bool:
        state, scoring, generations = self._state, self._scoring, self._tuning.second_try
        if scoring.grade is Grade.FAULTY or not scoring.is_cheap or not state.champion:
            return False
        if state.champion.size > _READABLE_NODES:
            return state.second_try < max(generations, min(state.first_try, _LONGEST_SECOND_TRY * generations))
        # While a proof is lacking, a larger rival is welcome too.
        return scoring.grade is Grade.ACCEPTED and state.champion.size > _PLAIN_NODES and state.second_try < generations

    def _examine(self, candidate: Candidate) -> Grade:
        """It becomes the champion if it stands the examination as well as that one did, and is no worse."""
        scoring, champion = self._scoring, self._state.champion
        assert champion
        if scoring.grade is Grade.ACCEPTED and candidate.rules == champion.rules:
            return scoring.grade
        grade = scoring.examine(candidate, champion)
        is_no_worse = (candidate.loss, cost(candidate.rules)) <= (champion.loss, cost(champion.rules))
        if grade > scoring.grade or (grade is scoring.grade is not Grade.FAULTY and is_no_worse):
            self._crown(candidate, grade)
        return grade

    def _crown(self, candidate: Candidate, grade: Grade) -> None:
        self._scoring.crown(candidate, grade)
        self._state.champion = candidate
        if grade is not Grade.FAULTY:
            self._state.front.add(candidate)

    def _begin_minimising(self, solution: Genome, setbacks: int = 0) -> None:
        state = self._state
        if self._tuning.minimise:
            state.minimising = Minimising(solution, solution, self._scoring.is_cheap, setbacks=setbacks)
            state.parents = state.elite = None
        else:
            self._restart()

    def _minimise(self) -> tuple[float, float, int]:
        state, minimising, evaluations = self._state, self._state.minimising, self._size
        assert minimising and state.champion
        if minimising.is_breeding:
            registers = [kind for kind in self._scoring.primitives.kinds if kind.single]
            self._breeder.configure(registers, admits_immigrants=False)
            state.parents = self._minimiser.breed(minimising, state.parents)
        else:
            evaluations = self._minimiser.move(minimising)
        if minimising.is_done:
            self._end_minimising(minimising)
        return state.champion.loss, state.champion.loss, evaluations

    def _end_minimising(self, minimising: Minimising) -> None:
        """If the smallest form fails its examination, minimising begins again with that counterexample."""
        self._state.minimising = None
        smallest = self._candidate(minimising.smallest)
        self._scoring.note_minimised(smallest)
        if self._scoring.trades_loss_for_size:
            self._validate(gathered([smallest.genome]))
            self._restart()
            return
        grade = self._examine(smallest)
        if minimising.setbacks < _MOST_SETBACKS and grade is Grade.FAULTY:
            self._begin_minimising(minimising.solution, minimising.setbacks + 1)
        elif minimising.setbacks < _MOST_SETBACKS and (provable := self._provable_form(minimising.smallest, grade)):
            self._begin_minimising(provable.genome, _MOST_SETBACKS)
        else:
            self._restart()

    def _provable_form(self, genome: Genome, grade: Grade) -> Candidate | None:
        scoring, primitives = self._scoring, self._scoring.primitives
        if grade is not Grade.UNFAULTED or not scoring.has_proofs:
            return None
        forms = islice(finite_forms(scoring.coder.rules(genome), primitives.task), _MOST_FINITE_FORMS)
        limit = self._settings.max_nodes or 2 * genome["node_count"] + USUAL_MAX_NODES
        allowed = [
            scoring.coder.genome(form) for form in forms if primitives.allows_all_of(form) and form.size <= limit
        ]
        for index in scoring.as_good(gathered(allowed), genome)[:_MOST_FINITE_EXAMINED] if allowed else ():
            if self._examine(candidate := self._candidate(allowed[index])) is Grade.ACCEPTED:
                return candidate
        return None

    def _candidate(self, genome: Genome) -> Candidate:
        return Candidate(genome, float(self._scoring.validate(gathered([genome]))[0]), self._scoring.coder)

    # Checkpoints

    def save(self) -> Any:
        return stored_state(self._state, self._size) | {"scoring": self._scoring.save()}

    def load(self, data: Any) -> None:
        assignment = self._scoring.assignment
        if "format" in typed(data, dict[str, Any]):
            self._adopt(scoring_for(assignment, data["scoring"]))
            self._state = restored_state(data, self._scoring, self._size)
        else:
            self._adopt(scoring_for(assignment, migrated_scoring(data, assignment)))
            self._state = migrated_state(data, self._scoring, self._size)
        assert self._state.champion
        self._scoring.resume_with(self._state.champion)
        self._reviewer.minimising = self._goes_on_if_solved
