"""The Pareto front of three goals or more, which SQL could find only by comparing row with row."""

import numpy as np

from polyscreen.errors import InvalidInput
from polyscreen.store.connection import Connection
from polyscreen.store.search import Query, goal_arrays
from polyscreen.store.vectors import Array, from_float_array

MOST_COMPARISONS = 2e10  # for each block of ids; some ten seconds


def pareto_front(db: Connection, query: Query) -> list[int]:
    front = np.empty((2 + len(query.pareto), 0))
    for arrays in goal_arrays(db, query):
        front = _unbeaten(np.hstack([front, np.stack(list(map(from_float_array, arrays)))]))
    return [int(polymer) for polymer in front[0]]


def _unbeaten(points: Array) -> Array:
    """A column holds an id, a domain flag and goals. Outside the domain, it beats none inside."""
    # All-rounders go first, as each beats a large part of the rest.
    deviations = points[2:].std(axis=1)
    promise = 100 * points[1] + (1 / np.where(deviations, deviations, 1)) @ points[2:]
    comparisons = 0
    while promise[best := promise.argmax()] > -np.inf:
        rival, promise[best] = points[:, best, None], -np.inf
        as_good = (rival[1:] >= points[1:]).all(axis=0)
        if (comparisons := comparisons + points.size) > MOST_COMPARISONS:
            raise InvalidInput("That Pareto front is too large. Use fewer goals, or add bounds.")
        if as_good.sum() > 1:
            kept = ~as_good | (rival[2:] == points[2:]).all(axis=0)
            points, promise = points.compress(kept, axis=1), promise[kept]
    return points
