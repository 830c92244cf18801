"""Fitting one property's head, with the held-out predictions that calibrate and score it."""

from dataclasses import dataclass, replace

import numpy as np

from polyscreen.models.predictor_parts import Array, Head, Interval, Kernel
from polyscreen.properties.registry import Property
from polyscreen.training.predictor import gaussian
from polyscreen.training.predictor.dataset import FEWEST_POLYMERS
from polyscreen.training.predictor.trust import HeldOut, calibrate, pooled

# Predicting takes time in proportion to the centres. Noisy simulations and series of
# compositions lose little with fewer of them.
_MOST_CENTRES, _MOST_MD_CENTRES, _MOST_COPOLYMER_CENTRES = 8000, 384, 512
_MOST_NETWORK_SHARE = 0.5
_UNCALIBRATED = Interval(0, 0, 0)


@dataclass(frozen=True)
class Task:
    """One property's polymers. A network's features come from its member that never saw them."""

    about: Property
    features: Array
    values: Array
    folds: Array
    copolymer: Array


def gaussian_head(
    task: Task, column: int, groups: Array, rng: np.random.Generator
) -> tuple[Head, HeldOut]:
    """A Gaussian process, blended with the network's own estimate, the feature `column`."""
    mean, deviation = task.values.mean(), task.values.std()
    standardized = (task.values - mean) / deviation
    centres = _choose_centres(task, rng)
    kernels, held = [], _nothing_held(task)
    for test in _test_folds(task):
        # Learned anew in each fold: hundreds of scales would flatter a small set.
        kernels.append(
            gaussian.learn_kernel(task.features[~test], standardized[~test], groups, rng)
        )
        _hold(held, test, task, _process(task, kernels[-1], ~test, centres))
    head = _process(task, gaussian.average_kernel(kernels), np.ones_like(centres), centres)

    change = mean + deviation * task.features[:, column] - held.predicted
    share = float(np.clip(-(held.errors @ change) / (change @ change), 0, _MOST_NETWORK_SHARE))
    held = held._replace(predicted=held.predicted + share * change)
    slopes = (1 - share) * head.slopes
    slopes[column] += share * deviation
    return replace(
        head,
        weights=(1 - share) * head.weights,
        slopes=slopes,
        intercept=float((1 - share) * head.intercept + share * mean),
        interval=calibrate(held),
    ), held


def network_head(
    task: Task, column: int, groups: Array, rng: np.random.Generator
) -> tuple[Head, HeldOut]:
    """The network's estimate alone. The centres serve only to measure distances."""
    slopes = np.zeros(len(groups), np.float32)
    slopes[column] = task.values.std()
    kernel, centres = gaussian.plain_kernel(groups), _choose_centres(task, rng)
    kernel.scales[groups == groups[column]] = 0  # distances are between fingerprints alone

    def head_on(rows: Array) -> Head:
        points = task.features[rows].astype(np.float16)
        weights, mean = np.zeros(len(points), np.float32), float(task.values.mean())
        count = len(task.values)
        return Head(task.about, count, kernel, points, weights, slopes, mean, _UNCALIBRATED)

    held = _nothing_held(task)
    for test in _test_folds(task):
        _hold(held, test, task, head_on(centres & ~test))
    return replace(head_on(centres), interval=calibrate(held)), held


def updated_head(
    base: Head, task: Task, unseen: Array, rng: np.random.Generator
) -> tuple[Head, HeldOut]:
    """Bayes's rule, without the old data: a process on the errors that the base makes.

    The old centres take part with an error of zero, which holds the base in place around them.
    """
    features = task.features[:, : len(base.slopes)]
    old = np.ones(len(base.centres), bool)
    errors = replace(
        task,
        features=np.vstack([base.centres, features]),
        values=np.concatenate([np.zeros(len(old)), task.values - base(features)[0]]),
    )
    centres = np.concatenate([old, _choose_centres(task, rng)])

    def head_on(rows: Array) -> Head:
        change = _process(errors, base.kernel, np.concatenate([old, rows]), centres)
        change.weights[: len(old)] += base.weights
        return replace(
            change, slopes=change.slopes + base.slopes, intercept=change.intercept + base.intercept
        )

    held = _nothing_held(task)
    for test in _test_folds(task):
        _hold(held, test, task, head_on(~test))
    interval, added = base.interval, int(unseen.sum())
    if added >= FEWEST_POLYMERS:
        interval = pooled([interval, calibrate(held.subset(unseen))], [base.polymers, added])
    head = head_on(np.ones_like(unseen))
    return replace(head, polymers=base.polymers + added, interval=interval), held


def _process(task: Task, kernel: Kernel, rows: Array, centres: Array) -> Head:
    values, mean = task.values[rows], task.values[rows].mean()
    weights = gaussian.solve(kernel, task.features[rows], values - mean, centres[rows])
    points = task.features[rows & centres]
    slopes = kernel.linear * kernel.scales**2 * (weights @ points)
    return Head(
        task.about,
        len(values),
        kernel,
        points.astype(np.float16),
        weights.astype(np.float32),
        slopes.astype(np.float32),
        float(mean + weights.sum()),
        _UNCALIBRATED,
    )


def _choose_centres(task: Task, rng: np.random.Generator) -> Array:
    order = rng.permutation(len(task.values))
    copolymer = task.copolymer[order]
    eligible = order[~copolymer | (np.cumsum(copolymer) <= _MOST_COPOLYMER_CENTRES)]
    most = _MOST_MD_CENTRES if task.about.method == "md" else _MOST_CENTRES
    return np.isin(np.arange(len(order)), eligible[:most])


def _test_folds(task: Task) -> list[Array]:
    return [task.folds == fold for fold in np.unique(task.folds)]


def _nothing_held(task: Task) -> HeldOut:
    return HeldOut(task.values, np.empty(len(task.values)), np.empty(len(task.values)))


def _hold(held: HeldOut, test: Array, task: Task, head: Head) -> None:
    for rows in np.array_split(np.flatnonzero(test), 1 + test.sum() // 1000):
        held.predicted[rows], held.distances[rows] = head(task.features[rows])
