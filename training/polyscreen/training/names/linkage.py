"""Agglomerative clustering with the paper's four linkages, its cut and its vote."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from polyscreen.training.names.metrics import Scores

LINKAGES = ("single", "complete", "average", "exponential")

Matrix = NDArray[np.float64]


def build_tree(distances: Matrix, linkage: str, sharpness: float = 0.0) -> Matrix:
    """The merges, in SciPy's form: the two clusters, their distance, and the new size."""
    if linkage == "exponential":
        return _exponential_tree(distances, sharpness)
    tree: Matrix = hierarchy.linkage(squareform(distances, checks=False), linkage)
    return tree


def _exponential_tree(distances: Matrix, sharpness: float) -> Matrix:
    """The softmax-weighted mean of the pair distances. Its two sums add up when clusters merge."""
    count = len(distances)
    log_weight, mean = sharpness * distances, distances.copy()
    np.fill_diagonal(mean, np.inf)
    ids, sizes, alive = np.arange(count), np.ones(count), np.ones(count, bool)
    tree = np.zeros((count - 1, 4))
    for step in range(count - 1):
        a, b = divmod(int(mean.argmin()), count)
        tree[step] = ids[a], ids[b], mean[a, b], sizes[a] + sizes[b]
        alive[a] = alive[b] = False
        total = np.logaddexp(log_weight[a, alive], log_weight[b, alive])
        share = np.exp(log_weight[a, alive] - total)
        mean[a, alive] = mean[alive, a] = share * mean[a, alive] + (1 - share) * mean[b, alive]
        log_weight[a, alive] = log_weight[alive, a] = total
        mean[b, :] = mean[:, b] = np.inf
        ids[a], sizes[a], alive[a] = count + step, tree[step, 3], True
    return tree


def cut(tree: Matrix, threshold: float) -> NDArray[np.intp]:
    clusters: NDArray[np.intp] = hierarchy.fcluster(tree, threshold, "distance")
    return clusters


def best_threshold(tree: Matrix, labels: Sequence[Hashable]) -> float:
    """The cut with the best pairwise F1, halfway between two merges."""
    members = [Counter([label]) for label in labels]
    true = sum(size * (size - 1) // 2 for size in Counter(labels).values())
    right = predicted = 0
    scores = []
    for a, b in tree[:, :2].astype(int):
        right += sum(count * members[b][label] for label, count in members[a].items())
        predicted += members[a].total() * members[b].total()
        members.append(members[a] + members[b])
        scores.append(Scores.of(right, predicted, true).f1)
    best = int(np.argmax(scores))
    return float(tree[best : best + 2, 2].mean())


def score_vote(clusterings: Sequence[NDArray[np.intp]], labels: Sequence[Hashable]) -> Scores:
    """A pair is one polymer if at least half of the models say so."""
    first, second = np.triu_indices(len(labels), 1)
    votes = np.mean([clusters[first] == clusters[second] for clusters in clusterings], axis=0)
    codes = np.unique(np.array(labels), return_inverse=True)[1]
    predicted, true = votes >= 0.5, codes[first] == codes[second]
    return Scores.of(int((predicted & true).sum()), int(predicted.sum()), int(true.sum()))
