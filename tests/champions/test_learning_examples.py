"""The search on stored examples: wrong labels, real answers, and what is held out."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from memgp.champions import Training, export, train
from memgp.champions.estimators import RuleClassifier, RuleRegressor
from memgp.engine import Settings
from memgp.tasks import Examples

QUICK = {"tuning": {"settle": 60}}


def strings(count, seed=0):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list("ab"), rng.integers(4, 16))) for _ in range(count)]


def parities(texts):
    return ["odd" if text.count("a") % 2 else "even" for text in texts]


def test_wrong_labels_do_not_make_the_program_grow_and_it_speaks_in_the_datas_words():
    texts, fresh = strings(300), strings(100, seed=1)
    labels = parities([text + "a" * (place % 10 == 0) for place, text in enumerate(texts)])
    champion = train(Examples(texts, labels), **QUICK)
    assert champion.nodes <= 5 and champion.predict(fresh) == parities(fresh)
    assert champion.record["training"]["solved_after"] is None
    Path("agent.py").write_text(export(champion))
    for agent in (champion.policy(), runpy.run_path("agent.py")["Agent"]()):
        assert list(map(agent.predict, fresh)) == parities(fresh)


def test_shuffled_labels_give_a_constant_that_is_not_called_solved():
    texts = strings(200)
    champion = train(Examples(texts, np.random.default_rng(0).permutation(parities(texts)).tolist()), **QUICK)
    assert len(set(champion.predict(texts))) == 1 and champion.record["training"]["solved_after"] is None


def test_what_is_held_out_has_no_say_in_the_champion():
    texts, others = strings(100), strings(50, seed=1)
    tests = [(others, parities(others)), (others, parities([text + "a" for text in others]))]
    first, second = (train(Examples(texts, parities(texts), test=test), **QUICK) for test in tests)
    assert first.agent == second.agent and (first.test().accuracy, second.test().accuracy) == (100, 0)


def test_a_resumed_run_equals_an_unbroken_one():
    task = Examples(texts := strings(100), parities(texts))
    list(Training(task, Settings(generations=4, stop=False), checkpoint="run.json"))
    resumed = Training.resume("run.json", generations=12)
    list(resumed)
    assert resumed.champion().agent == train(task, generations=12, stop=False).agent


def filtered(runs, seed=0):
    frame = pd.DataFrame({"run": np.repeat(range(runs), 20), "x": np.random.default_rng(seed).normal(size=20 * runs)})
    smoothed = frame.groupby("run")["x"].transform(lambda x: np.convolve(x, 0.3 * 0.7 ** np.arange(20))[:20])
    return frame.assign(y=smoothed)


def test_real_constants_are_fitted():
    noisy = filtered(20).assign(y=lambda frame: frame["y"] + np.random.default_rng(1).normal(0, 0.03, len(frame)))
    champion = train(Examples(noisy, column="y", group="run"), **QUICK)
    assert champion.with_data(filtered(10, seed=2)).test().rmse < 0.01


def test_the_estimators_work_in_cross_validation():
    texts, frame = strings(120), filtered(12)
    assert cross_val_score(RuleClassifier(settings=QUICK), texts, parities(texts), cv=2).tolist() == [1, 1]
    scores = cross_val_score(RuleRegressor(group="run", evaluations=6000), frame[["run", "x"]], frame["y"], cv=2)
    assert scores == pytest.approx(1, abs=0.01)
