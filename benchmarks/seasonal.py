"""Test NMSE on monthly series: the median champion of 3 seeds with and without the season, and the baselines.

python benchmarks/seasonal.py [FILE.csv ...]    these files too, each with one column of numbers
"""

import sys
from statistics import median

import numpy as np

from memgp.champions import train
from memgp.engine.objectives.forecast import assess
from memgp.tasks import Series, make_task, read_series

SEEDS = 3


def synthetic():
    """Twenty years of months."""
    rng, months = np.random.default_rng(0), np.arange(240)
    pattern = rng.normal(0, 10, 12)[months % 12]
    return {
        "pattern and noise": 100 + pattern + rng.normal(0, 3, 240),
        "pattern that grows": (100 + months) * (1 + pattern / 100) * rng.lognormal(0, 0.02, 240),
        "pattern on a random walk": 100 + pattern + rng.normal(0, 3, 240).cumsum(),
        "random walk, no pattern": 100 + rng.normal(0, 3, 240).cumsum(),
    }


def assessments(task):
    return [assess(train(task, seed=seed).agent.compile(task), task) for seed in range(SEEDS)]


def median_error(results):
    return median(result.nmse["champion"]["test"] for result in results)


everything = {name: Series(values=tuple(values)) for name, values in synthetic().items()}
everything |= {path: read_series(path) for path in sys.argv[1:]}
for name, plain in everything.items():
    without = assessments(plain)
    seasonal = assessments(make_task("seasonal-series", **plain.options, season=12))
    beaten = sum(bool(result.beaten_by["test"]) for result in seasonal)
    scores = ", ".join(f"{model} {errors['test']:.3g}" for model, errors in seasonal[0].baselines.items())
    print(
        f"{name}: no season {median_error(without):.3g}, season {median_error(seasonal):.3g}, {scores}, "
        f"beaten in {beaten} of {SEEDS}",
        flush=True,
    )
