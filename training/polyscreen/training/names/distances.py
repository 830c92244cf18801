"""The paper's two learned distances, fitted together with the exponential linkage.

Each step grows some of the true clusters part of the way. The loss then pulls every piece's
nearest right merge below a learned cut, and pushes its nearest wrong merge above it.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from polyscreen.training.names.linkage import Matrix, build_tree
from polyscreen.training.names.linkage import cut as cut_tree

DISTANCES = ("cosine", "mahalanobis")
STEPS = 150
BATCH_CLUSTERS = 48
LARGEST_SAMPLE = 12  # names taken from one cluster in one step


@dataclass(frozen=True)
class LearnedDistance:
    kind: str
    matrix: torch.Tensor  # symmetric; for Mahalanobis, the root of the inverse covariance
    sharpness: float  # of the exponential linkage

    def project(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return (torch.from_numpy(vectors) @ self.matrix).numpy()

    def between(self, vectors: NDArray[np.float32]) -> Matrix:
        found = _distances(self.kind, torch.from_numpy(self.project(vectors))).double().numpy()
        symmetric: Matrix = np.maximum((found + found.T) / 2, 0)
        return symmetric


def _distances(kind: str, points: torch.Tensor) -> torch.Tensor:
    if kind == "mahalanobis":
        return torch.cdist(points, points)
    unit = torch.nn.functional.normalize(points)
    return 1 - unit @ unit.T


def learn_distance(
    kind: str, vectors: NDArray[np.float32], labels: Sequence[Hashable], seed: int = 0
) -> LearnedDistance:
    random = np.random.default_rng(seed)
    codes = np.unique(np.array(labels), return_inverse=True)[1]
    clusters = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]
    points = torch.from_numpy(vectors)
    # Both distances start with a typical pair about 1 apart, so that one margin serves them.
    scale = 1.0 if kind == "cosine" else float(2 * points.var(0).sum() + 1e-12) ** -0.5
    change = torch.zeros(points.shape[1], points.shape[1], requires_grad=True)
    sharpness = torch.zeros((), requires_grad=True)
    cut = torch.tensor(0.3 if kind == "cosine" else 0.6, requires_grad=True)
    optimizer = torch.optim.Adam(
        [{"params": [change, cut], "lr": 0.01}, {"params": [sharpness], "lr": 0.05}]
    )

    def matrix() -> torch.Tensor:
        return scale * (torch.eye(len(change)) + (change + change.T) / 2)

    for _ in range(STEPS):
        chosen = random.permutation(len(clusters))[:BATCH_CLUSTERS]
        rows = np.concatenate([random.permutation(clusters[i])[:LARGEST_SAMPLE] for i in chosen])
        distances = _distances(kind, points[rows] @ matrix())
        loss = _merge_loss(distances, codes[rows], sharpness, cut, random)
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    return LearnedDistance(kind, matrix().detach(), sharpness.item())


def _merge_loss(
    distances: torch.Tensor,
    codes: NDArray[np.intp],
    sharpness: torch.Tensor,
    cut: torch.Tensor,
    random: np.random.Generator,
    margin: float = 0.1,
) -> torch.Tensor:
    """The loss at one stage of the growth, drawn at random: each stage would cost as much again."""
    same = codes[:, None] == codes
    pure = np.where(same, distances.detach().numpy(), 1e3).astype(np.float64)
    tree = build_tree(np.maximum(pure, 0), "average")
    stage = random.uniform(0, tree[tree[:, 2] < 1e3, 2].max(initial=0))
    groups = cut_tree(tree, stage) - 1
    member = torch.nn.functional.one_hot(torch.from_numpy(groups).long()).float()
    weights = torch.exp(sharpness * distances)
    linkage = (member.T @ (weights * distances) @ member) / (member.T @ weights @ member)

    first = np.unique(groups, return_index=True)[1]
    alike = torch.from_numpy(same[np.ix_(first, first)])
    right = linkage.masked_fill(~alike | torch.eye(len(first), dtype=torch.bool), torch.inf)
    closest = right.min(1).values
    pull = (closest[closest.isfinite()] - cut + margin).relu()
    push = (cut + margin - linkage.masked_fill(alike, torch.inf).min(1).values).relu()
    return (pull.sum() + push.sum()) / len(first)
