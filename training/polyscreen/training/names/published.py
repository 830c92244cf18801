"""The method of Shetty and Ramprasad (J. Chem. Inf. Model. 61, 2021), on one split."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from sklearn.ensemble import RandomForestClassifier

from polyscreen.training.names.distances import DISTANCES, learn_distance
from polyscreen.training.names.linkage import LINKAGES, best_threshold, build_tree, cut, score_vote
from polyscreen.training.names.metrics import Scores, pairwise_scores, split_by_cluster

Vectors = NDArray[np.float32]


def evaluate(
    embeddings: Mapping[str, Vectors],
    labels: Sequence[Hashable],
    seed: int,
    distances: Sequence[str] = DISTANCES,
) -> dict[str, Scores]:
    """Test scores of each embedding, distance and linkage, and of the cosine models' votes."""
    rows = split_by_cluster(labels, seed)
    train, validation, test = ([labels[row] for row in part] for part in rows)
    scores, voters = {}, {}
    for embedding, vectors in embeddings.items():
        for kind in distances:
            distance = learn_distance(kind, vectors[rows[0]], train, seed)
            matrices = [distance.between(vectors[part]) for part in rows[1:]]
            clusterings = []
            for linkage in LINKAGES:
                trees = [build_tree(matrix, linkage, distance.sharpness) for matrix in matrices]
                clusterings.append(cut(trees[1], best_threshold(trees[0], validation)))
                title = f"{embedding}, {kind}, {linkage}"
                scores[title] = pairwise_scores(test, clusterings[-1].tolist())
            if kind == "cosine":
                voters[embedding] = clusterings
                scores[f"{embedding}, vote"] = score_vote(clusterings, test)
    scores["overall vote"] = score_vote([one for some in voters.values() for one in some], test)
    return scores


def forest_baseline(
    names: Sequence[str],
    vectors: Vectors,
    labels: Sequence[Hashable],
    *,
    handcrafted: bool,
    seed: int = 0,
    most_tested: int = 50_000,
) -> Scores:
    """A forest on pairs: trained on half the true pairs and as many false, tested on the rest.

    The false pairs of the test are a sample, weighted up to their real number. Unlike the
    clustering, this baseline splits by pair, so it has seen the polymers that it is tested on.
    """
    random = np.random.default_rng(seed)
    codes = np.unique(np.array(labels), return_inverse=True)[1]
    pairs = np.column_stack(np.triu_indices(len(names), 1))
    same = codes[pairs[:, 0]] == codes[pairs[:, 1]]
    true, false = (pairs[random.permutation(np.flatnonzero(mask))] for mask in (same, ~same))
    half = len(true) // 2
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    stems = np.array([_stem(name) for name in names])

    def features(chosen: NDArray[np.intp]) -> Vectors:
        a, b = chosen.T
        columns = [vectors[a], vectors[b]]
        if handcrafted:
            edits = cpdist(
                [names[i] for i in a], [names[i] for i in b], scorer=Levenshtein.distance
            )
            columns += [edits, stems[a] == stems[b], (unit[a] * unit[b]).sum(1)]
        return np.column_stack(columns).astype(np.float32)

    training = np.concatenate([true[:half], false[:half]])
    forest = RandomForestClassifier(50, random_state=seed)
    forest.fit(features(training), np.arange(len(training)) < half)
    found = int(forest.predict(features(true[half:])).sum())
    mistaken = forest.predict(features(false[half : half + most_tested])).mean() * len(false[half:])
    return Scores.of(found, found + mistaken, len(true) - half)


def _stem(name: str) -> str:
    from gensim.parsing.porter import PorterStemmer

    return str(PorterStemmer().stem(name))
