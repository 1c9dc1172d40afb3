"""`verify` for teams that chose their memory: each kind of proof, what it refuses, and the words of a failure."""

import random
from itertools import pairwise

import numpy as np
import pytest

from memgp.champions import Champion, train, verify
from memgp.champions.verifier import verdict as verdicts
from memgp.champions.verifier.cause import cause_at
from memgp.champions.verifier.effort import QUICK
from memgp.engine.formulas.expr import Expr, argument, call, constant
from memgp.engine.runtime.execution import failures
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Recall, Step, Task, make_task
from memgp.tasks.answers_only import answers_only
from memgp.tasks.strings import DuplicateString, MachineTask, ParityCheck, ReverseString


def champion(task, memories, **trees):
    """`stack_push="1"` is the tree of `stack.push`."""
    task = make_task(task) if isinstance(task, str) else task
    memories = [{"kind": memory} if isinstance(memory, str) else memory for memory in memories]
    trees = {role.replace("_", "."): text for role, text in trees.items()}
    return Champion(task, ChoosingTeam.from_data({"memories": memories, "trees": trees}, task))


def register(modulus, name="register"):
    return {"kind": "register", "name": name, "modulus": modulus}


def counter(modulus, task="parity-check", step="register + symbol", output="register"):
    return champion(task, [register(modulus)], output=output, register=step)


def reverser(task="reverse-string", **changes):
    trees = {"output": "stack.top", "stack_item": "symbol", "stack_push": "not ask", "stack_pop": "ask"}
    return champion(task, ["stack"], **trees | changes)


def duplicator(queue="queue", **changes):
    trees = {"output": "queue.top", "queue_item": "queue.top if ask else symbol", "queue_push": "1", "queue_pop": "ask"}
    return champion("duplicate-string", [queue], **trees | changes)


def first_and_last(push):
    trees = {"register": "symbol", "queue_item": "symbol", "queue_push": push, "queue_pop": "0"}
    return champion("even-pairs", [register(2), "queue"], output="register + queue.top", **trees)


class DivisibleByThree(MachineTask):
    name = "divisible-by-three"

    def after(self, state, symbol):
        return (2 * state + symbol) % 3

    def answer_in(self, state):
        return int(state == 0)


def divider(task):
    return counter(3, task, "2 * register + symbol", "not register")


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(verdicts, "THOROUGH", QUICK)


PROVABLE = [
    counter(2),
    counter(5, "cycle-navigation", "register + symbol - 1"),
    first_and_last("not queue.size"),
    divider(DivisibleByThree()),
    reverser(),
    reverser(stack_pop="ask and stack.size", stack_item="3 - symbol", output="3 - stack.top"),
    duplicator(),
    duplicator(queue_item="(queue.top + 2) * ask + symbol"),
]


@pytest.mark.parametrize("proven", PROVABLE)
def test_finite_states_and_piles_in_lock_step_are_proven(proven, quick):
    assert verify(proven).status == "proven"


def test_a_proof_with_a_pile_states_its_bound():
    assert "every length up to 1,000,000, the most that a stack holds" in verify(reverser()).message


def test_a_failure_that_no_sample_meets_is_found_at_its_least_length():
    found = verify(counter(101)).counterexample
    assert (found.size, found.shortest) == (101, True)
    assert found.episode.inputs[:101, 0].all()


def test_a_plain_counter_is_not_proven(quick):
    verdict = verify(counter(0))
    assert verdict.status == "unknown" and "did not close. No mistake in: every episode up to length" in verdict.message


@pytest.mark.parametrize(
    "late_failure",
    [
        reverser(output="stack.top + (stack.size == 50000)"),
        reverser(stack_item="symbol if stack.size < 50000 else 0"),
        duplicator({"kind": "queue", "capacity": 50_000}),
        champion(
            "reverse-string",
            ["stack", "register"],
            output="stack.top + (register == 70000)",
            register="register + 1",
            stack_item="symbol",
            stack_push="not ask",
            stack_pop="ask",
        ),
    ],
)
def test_a_pile_that_fails_beyond_all_samples_is_not_proven(late_failure, quick):
    assert late_failure.with_options(length=60_000).test(3).success < 100
    assert verify(late_failure).status == "unknown"


@pytest.mark.parametrize("task", [ReverseString(), DuplicateString()])
def test_every_episode_is_a_path_of_the_pile_machine(task):
    machine = task.pile_machine
    top = -1 if machine.newest_leaves_first else 0
    for episode in (episode for size in range(1, 7) for episode in task.every_episode(size)):
        place, pile = None, []
        for inputs, answer in zip(episode.inputs.tolist(), episode.answers, strict=True):
            (move,) = [m for m in machine.moves(place, pile[top] if pile else None) if list(m.step.inputs) == inputs]
            assert np.array_equal(move.step.answer, answer, equal_nan=True)
            if move.pop:
                pile.pop(top)
            place, pile = move.to, pile if move.push is None else [*pile, move.push]


def test_a_subclass_that_changes_the_episodes_inherits_no_proof(quick):
    def with_a_rare_exception(kind):
        class Changed(kind):
            name = "changed"

            def answers_to(self, string):
                return [0] if len(string) == 77_777 else super().answers_to(string)

        return Changed()

    for unproven in (counter(2, with_a_rare_exception(ParityCheck)), reverser(with_a_rare_exception(ReverseString))):
        assert verify(unproven).status == "unknown"


def test_a_subclass_that_changes_the_machine_is_held_to_its_own(quick):
    class Odd(ParityCheck):
        name = "odd"
        start = 1

    assert verify(counter(2, Odd())).counterexample.size == 1
    assert verify(counter(2, Odd(), output="register + 1")).status == "proven"


def test_a_list_that_leaves_strings_out_covers_nothing():
    class ListsZeros(ReverseString):
        name = "lists-zeros"

        def strings(self, length):
            yield [0] * length

    wrong_on_ones = reverser(ListsZeros(), output="stack.top + (stack.size == 3) * stack.top + (stack.size == 6)")
    verdict = verify(wrong_on_ones)
    assert verdict.message.startswith("Fails at length 3,") and "is right" not in verdict.message


def test_a_full_queue_is_named_with_the_first_length_that_fails(quick):
    verdict = verify(duplicator({"kind": "queue", "capacity": 5}))
    assert verdict.message.startswith("First fails at length 6")
    assert verdict.counterexample.kind == "full memory"
    assert "queue was full and lost an item at step 6, and the answer was" in verdict.message


def test_a_failure_past_the_listed_lengths_is_not_called_the_first():
    verdict = verify(duplicator({"kind": "queue", "capacity": 64}))
    assert verdict.message.startswith("Fails at length 65,") and not verdict.counterexample.shortest


def test_overflow_and_empty_memories_are_named(quick):
    assert verify(counter(0, step="3 * register + symbol")).counterexample.kind == "overflow"
    assert verify(reverser(stack_push="0")).counterexample.cause == "stack was empty, and the answer was 0, not 1"
    forgetful = champion(
        "associative-recall", ["table"], output="table.get(symbol)", table_key="9", table_value="1", table_write="1"
    )
    assert verify(forgetful).counterexample.cause.startswith("table had nothing for 0")


def test_a_growing_stack_is_no_cause():
    wrong = reverser(output="stack.top + (stack.size == 30)")
    trace = wrong.with_options(length=30).trace()
    assert cause_at(trace, trace.mistakes[0]).kind == "wrong answer"


class Delayed(Task):
    name = "delayed"
    inputs = ("symbol",)
    classes = 3

    def steps(self, rng):
        symbols = rng.integers(0, 3, 8).tolist()
        yield Step([symbols[0]])
        yield from (Step([now], answer=before) for before, now in pairwise(symbols))


def test_tasks_without_a_machine_get_unknown_or_a_real_failure(quick):
    images = {"output": "associative.nearest(symbol)", "associative_item": "symbol"}
    assert verify(champion("image-recall", ["associative"], **images, associative_write="not ask")).status == "unknown"
    assert verify(counter(0, Delayed(), "symbol")).status == "unknown"
    for wrong in (
        champion("image-recall", ["associative"], **images, associative_write="0"),
        counter(2, Delayed(), "symbol"),
        counter(0, answers_only(Recall()), "item"),
    ):
        found = verify(wrong).counterexample
        assert wrong.trace(found.episode).mistakes[0] == found.step


@pytest.mark.parametrize("task", [make_task("even-pairs"), DivisibleByThree()])
def test_training_on_a_state_machine_ends_on_a_proven_team(task):
    assert train(task, seed=0).record["verdict"]["status"] == "proven"


def mutated(original, rng):
    """Some subtrees replaced at random, or wrapped in a function; sometimes with another gene."""
    team = original.agent
    words = team.vocabulary(original.task)
    leaves = [argument(0), argument(1), *map(constant, (0, 1, 2, 3, 7)), *map(Expr, words.leaves)]
    for _ in range(rng.choice([1, 1, 1, 2, 8])):
        role = rng.choice(team.roles)
        path, old = rng.choice(list(team.trees[role].walk()))
        name = rng.choice(list(words.functions))
        args = [rng.choice(leaves) for _ in words.functions[name].takes]
        args[rng.randrange(len(args))] = old
        rarely = call("if_then_else", call("eq", rng.choice(leaves[7:]), constant(rng.randint(2, 7))), args[0], old)
        new = rng.choice([rng.choice(leaves), call(name, *args), call(name, *args), rarely])
        team = team.with_tree(role, team.trees[role].replaced(path, new))
    if rng.random() < 0.2 and (memory := rng.choice(team.memories)).form.most:
        team = team.with_gene(memory.name, rng.randint(0, 7))
    return Champion(original.task, team)


@pytest.mark.parametrize("number", range(len(PROVABLE)))
def test_claims_hold_for_mutated_teams(number, quick):
    rng, task, statuses = random.Random(number), PROVABLE[number].task, []
    every = [episode for size in range(1, 8) for episode in task.every_episode(size)]
    episodes = [*every, *task.replace(length="8-150").episodes(60, seed=number + 1)]
    for _ in range(25):
        mutant = mutated(PROVABLE[number], rng)
        verdict = verify(mutant)
        failing_sizes = [episode.size for _, episode in failures(mutant.agent.compile(task), task, episodes)]
        statuses.append(verdict.status)
        if found := verdict.counterexample:
            assert mutant.trace(found.episode).mistakes[0] == found.step
            assert not found.shortest or min(failing_sizes, default=found.size) >= found.size
        else:
            assert verdict.status == "unknown" or not failing_sizes
    assert {"proven", "fails"} <= set(statuses)
