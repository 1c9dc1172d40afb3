"""`verify`: first try for a proof, then for the shortest failure, then sample."""

from dataclasses import dataclass
from functools import cached_property

from memgp.engine import Trace
from memgp.engine.objectives import objective_for
from memgp.engine.objectives.objective import BlowUpCheck
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.program import Program
from memgp.engine.runtime.rule_program import RuleProgram
from memgp.engine.search.method import method_of
from memgp.engine.search.reviewer import Review
from memgp.tasks import Episode, Task
from memgp.tasks.errors import expect

from ..champion import A_CHAMPION, Champion
from .automaton import Automaton
from .cause import cause_at
from .effort import QUICK, THOROUGH, Effort
from .lock_step import prove_in_lock_step
from .noise import Noise, NoiseInterval
from .product import Product, product_of
from .proof import Proof, prove
from .rewards import try_in_environment
from .sampling import first_failure, kept_spot_checks, samples, shrink, sized_episodes, sizes_start_at_one
from .screening import screen, screen_for_rare_faults
from .search import Search, search_by_size, search_listed
from .state_space import state_space
from .trust import one_episode_per_size, trust_in, trusted_machine, trusted_pile_machine
from .wording import failure_message, lock_step_message, proven_message, unknown_message, what_was_checked

_TRAINING_STATES = 500
_NO_PROOF_OF_EXAMPLES = (
    "Examples do not say what is right for other sequences, and may be wrong themselves, so there is no proof. "
    "`memgp test` gives the score on those that are held out."
)


@dataclass(frozen=True)
class Counterexample:
    """`size` is the depth or length, and `step` counts from 0. `shortest` says that no smaller size fails."""

    episode: Episode
    size: int
    step: int
    kind: str
    cause: str
    shortest: bool


@dataclass(frozen=True)
class Verdict:
    """`status` is proven, fails or unknown. `message` says within which options, or what was covered.

    Where no mistake was found and there is no proof, `checked` names the episodes that were tried.
    """

    status: str
    message: str
    counterexample: Counterexample | None = None
    noise_intervals: tuple[NoiseInterval, ...] = ()
    checked: str = ""


def verify(champion: Champion) -> Verdict:
    """Prove the champion right at every depth or length, or find its shortest failing episode."""
    expect(champion, Champion, A_CHAMPION)
    if champion.task.wants == "reward":
        return _verdict_in_environment(champion)
    if champion.task.wants == "examples":
        return Verdict("unknown", _NO_PROOF_OF_EXAMPLES)
    return _Examination(champion.agent, champion.task, THOROUGH).verdict()


def verdict_from(champion: Champion, suspect: Episode) -> Verdict | None:
    """`fails`, if the champion is wrong on this episode, which was found against another agent."""
    if first_failure(champion.agent.compile(champion.task).pruned(), champion.task, [suspect]) is None:
        return None
    return _Examination(champion.agent, champion.task, THOROUGH).fails(suspect, 0)


def _verdict_in_environment(champion: Champion) -> Verdict:
    message, failure, size, cause = try_in_environment(champion)
    if failure is None:
        return Verdict("unknown", message)
    return Verdict("fails", message, Counterexample(failure, size, len(failure) - 1, "low return", cause, False))


def check_for_training(task: Task, agent: Agent) -> Review:
    """A quick `verify`. Where no proof is possible, an agent that cannot be faulted is accepted."""
    if task.wants == "examples":
        return Review(True)
    program = agent.compile(task).pruned()
    if program.layout.chosen or task.training_limit is not None:
        return _check_within_limit(program, task)
    examination = _Examination(agent, task, QUICK)
    verdict = examination.verdict()
    if verdict.counterexample:
        return Review(False, verdict.counterexample.episode)
    noise_allows = not task.noise_bound or method_of(agent).provable_with_noise
    within_reach = examination.provable and noise_allows
    return Review(verdict.status == "proven" or not within_reach)


def _check_within_limit(program: Program, task: Task) -> Review:
    """Nothing past the task's training limit is looked at, so a proof counts only if it closes within that limit."""
    if failing := screen(program, task):
        return Review(False, failing)
    machine = trusted_machine(task) if program.layout.chosen else None
    if machine is None:
        failing = screen_for_rare_faults(program, task)
        return Review(failing is None, failing)
    product = product_of(machine, state_space(program, _TRAINING_STATES), QUICK.proof_steps, machine.training_limit)
    return Review(product.closed, product.failing)


class _Examination:
    def __init__(self, agent: Agent, task: Task, effort: Effort) -> None:
        self._program, self._task, self._effort = agent.compile(task).pruned(), task, effort
        self._trust, self._one_per_size = trust_in(task), one_episode_per_size(task)
        self._space = state_space(self._program, effort.states)
        self._noise = Noise(self._program, task, effort.noise_work)
        self._pile_machine = trusted_pile_machine(task) if self._program.layout.chosen else None
        self.provable = not self._trust.doubt

    def verdict(self) -> Verdict:
        program, task = self._program, self._task
        if (check := objective_for(task).check_blow_up(program)) is not None:
            return self._blow_up_verdict(check)
        proof = self._prove()
        if not proof.obstacle:
            if failing := self._contradiction():
                return self.fails(shrink(program, task, failing, 0, self._one_per_size), 0)
            return Verdict("proven", self._proven_message(proof))
        covered, failing = self._search(proof)
        if failing:
            return self.fails(failing, covered)
        covering = task.covering_episodes()
        if failing := first_failure(program, task, covering):
            return self.fails(failing, covered)
        sampled = samples(task, self._effort, covered, self._one_per_size)
        if failing := first_failure(program, task, sampled):
            return self.fails(shrink(program, task, failing, covered, self._one_per_size), covered)
        checked = what_was_checked(task, covered, covering, sampled)
        return Verdict("unknown", unknown_message(task, proof.obstacle, checked), checked=checked)

    def _prove(self) -> Proof:
        if self._pile_machine and isinstance(self._program, RuleProgram):
            return prove_in_lock_step(self._program, self._pile_machine, self._effort)
        if self._trust.doubt:
            return Proof(self._trust.doubt)
        if self._product:
            still_open = f"The agent met {self._space.states:,} states, and they did not close"
            return Proof("" if self._product.closed else still_open)
        return prove(self._task, self._space, self._noise, self._effort)

    @cached_property
    def _product(self) -> Product | None:
        machine = trusted_machine(self._task)
        return product_of(machine, self._space, self._effort.proof_steps) if machine else None

    def _proven_message(self, proof: Proof) -> str:
        if self._pile_machine and proof.longest:
            return lock_step_message(self._task, self._pile_machine.kind, proof.longest)
        return proven_message(self._task, self._space.states, not self._trust.exact)

    def _contradiction(self) -> Episode | None:
        """A real episode that fails in spite of the proof. A user's automaton must stand all the sampling."""
        if self._trust.exact or self._pile_machine:
            episodes = kept_spot_checks(self._task, self._effort.samples)
        else:
            episodes = samples(self._task, self._effort, 0, self._one_per_size)
        return first_failure(self._program, self._task, [*episodes, *self._task.covering_episodes()])

    def _search(self, proof: Proof) -> Search:
        task, effort = self._task, self._effort
        if self._one_per_size:
            every = sized_episodes(task, ((size, 1) for size in range(1, effort.every_length + 1)))
            failing = first_failure(self._program, task, every)
            return Search(failing.size - 1 if failing else effort.every_length, failing)
        if self._product:
            return Search(self._product.covered, self._product.failing)
        if not self._trust.exact:
            return search_listed(self._program, task, effort)
        if proof.closed:
            return Search(0, None)
        self._space.most_states += effort.states
        return search_by_size(task, self._space, Automaton(task, effort.search_steps), self._noise)

    def fails(self, episode: Episode, covered: int) -> Verdict:
        trace = Trace(self._program, self._task, episode)
        step, size = trace.mistakes[0], episode.size
        kind, cause = cause_at(trace, step)
        shortest = size == covered + 1 and not episode.size_counts_steps and sizes_start_at_one(self._task)
        intervals = self._noise.failing_intervals() if self._trust.exact else ()
        message = failure_message(
            self._task, episode, step, cause, shortest=shortest, covered=covered, intervals=intervals
        )
        return Verdict("fails", message, Counterexample(episode, size, step, kind, cause, shortest), intervals)

    def _blow_up_verdict(self, check: BlowUpCheck) -> Verdict:
        """One series cannot show that no shorter one blows up."""
        episode, step = check.episode, check.step
        if episode is None:
            return Verdict("unknown", f"The inputs are continuous, so there is no proof. {check.passed}")
        kind, cause = cause_at(Trace(self._program, self._task, episode), step)
        message = f"Blows up at step {step + 1:,} of this series: {cause}."
        return Verdict("fails", message, Counterexample(episode, episode.size, step, kind, cause, shortest=False))
