"""Simple models to hold a forecast against. Each is fitted on the training period alone."""

from typing import NamedTuple

import numpy as np

from memgp.tasks.episode import Floats
from memgp.tasks.series.forecast import Forecast

_AR_ORDER = 9


class Baseline(NamedTuple):
    """`predicted[i]` is the forecast of value i + 1. Values before index `first` have none."""

    predicted: Floats
    first: int


def baselines(task: Forecast) -> dict[str, Baseline]:
    series, order = task.series, min(_AR_ORDER, task.periods[0].stop // 4)
    models = {"last value": Baseline(series, 1), f"AR({order})": _autoregression(task, list(range(1, order + 1)))}
    if season := task.seasonal_lag:
        models["last season"] = Baseline(np.concatenate([np.zeros(season - 1), series]), season)
        models["seasonal AR"] = _autoregression(task, _seasonal_lags(season, task.periods[0].stop))
    return models


def _seasonal_lags(season: int, trained: int) -> list[int]:
    """The latest values, and those a season before the target and before the latest. Fewer if there is little data."""
    recent = min(_AR_ORDER, max(1, (trained - season) // 10))
    return sorted({*range(1, recent + 1), season, season + 1})


def _autoregression(task: Forecast, lags: list[int]) -> Baseline:
    """Least squares with an intercept, on the values that stand these many places before the target."""
    series, stop, first = task.series, task.periods[0].stop, lags[-1]
    centre = series[:stop].mean()
    series = series - centre
    windows = np.lib.stride_tricks.sliding_window_view(series, first)[:, [first - lag for lag in reversed(lags)]]
    features = np.column_stack([windows, np.full(len(windows), series[:stop].std())])
    weights = np.linalg.lstsq(features[: stop - first], series[first:stop])[0]
    return Baseline(np.concatenate([np.zeros(first - 1), features @ weights + centre]), first)
