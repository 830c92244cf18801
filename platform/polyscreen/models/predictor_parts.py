"""What a predictor is made of: multitask networks, and a kernel head for each property."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyscreen.properties.registry import Property

Array = NDArray[Any]

# Named as in `tensorflow.nn`, which trains them.
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda x: np.maximum(x, 0),
    "silu": lambda x: x * (1 + np.tanh(x / 2)) / 2,
    "tanh": np.tanh,
}


@dataclass
class Network:
    """Perceptrons of one shape, one for each fold. The first axis of every array is the fold.

    With a `meta` learner they are polyBERT's: they read a property selector and give one number.
    """

    weights: list[Array]
    biases: list[Array]
    activation: str
    meta: "Network | None" = None

    def __call__(self, inputs: Array) -> Array:
        """A column for each of its properties, in standard deviations."""
        if self.meta is None:
            return np.asarray(self.members(inputs).mean(axis=0))
        selectors = np.eye(self.weights[0].shape[1] - inputs.shape[1], dtype=np.float32)
        columns = []
        for selector in selectors:
            chosen = np.tile(selector, (len(inputs), 1))
            opinions = self.members(np.hstack([inputs, chosen]))[:, :, 0].T
            columns.append(opinions.mean(axis=1) + self.meta(np.hstack([opinions, chosen]))[:, 0])
        return np.stack(columns, axis=1)

    def members(self, inputs: Array) -> Array:
        """Each fold's own outputs."""
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            inputs = ACTIVATIONS[self.activation](inputs @ weight + bias)
        return np.asarray(inputs @ self.weights[-1] + self.biases[-1])


@dataclass
class Kernel:
    """The covariance (rough + smooth (1 + r)) exp(-r) + linear a·b + 1, where r = |a - b|.

    That is Matérn 1/2 and 3/2, a plane and a constant, on features multiplied by `scales`.
    """

    scales: Array
    rough: float
    smooth: float
    linear: float
    noise: float


@dataclass
class Interval:
    """Half the 90% interval is `floor + growth * d`, at a distance d from the nearest centre."""

    floor: float
    growth: float
    reach: float  # the distance at which the domain ends


@dataclass
class Head:
    """One property, on its own scale: the mean of a Gaussian process, and its interval.

    It reads only the features in `axes`. The last is a network's estimate, which has a slope but
    no part in the kernel.
    """

    about: Property
    polymers: int
    axes: Array
    kernel: Kernel
    centres: Array
    weights: Array
    slopes: Array
    intercept: float
    interval: Interval

    def __call__(self, features: Array) -> tuple[Array, Array]:
        """The values, and the distances to the nearest centre. This is the inner loop."""
        features = features.take(self.axes, axis=1)
        scaled = features * self.kernel.scales
        ones = np.ones(len(scaled), np.float32)
        r = np.column_stack([scaled, np.vecdot(scaled, scaled), ones]) @ self._to_squared_distances
        np.sqrt(np.abs(r, out=r), out=r)
        nearest = r.min(axis=1)
        decay = np.negative(r)
        np.exp(decay, out=decay)
        r *= self.kernel.smooth
        r += self.kernel.rough + self.kernel.smooth
        r *= decay
        return np.vecdot(r, self.weights) + np.vecdot(
            features, self.slopes
        ) + self.intercept, nearest

    @cached_property
    def _to_squared_distances(self) -> Array:
        scaled = self.centres * self.kernel.scales
        ones = np.ones(len(scaled), np.float32)
        return np.column_stack([-2 * scaled, ones, np.vecdot(scaled, scaled)]).T
