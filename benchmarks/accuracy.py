"""Accuracy and coverage in five folds: ours, the paper's recipe and handcrafted descriptors.

    python benchmarks/accuracy.py DATA_FOLDER [--cache FOLDER]

DATA_FOLDER holds open/properties, research/properties and the publishers' files in upstream/.
Every fit starts from nothing but the encoder. A held-out polymer leaves every source and
property, and so does every copolymer that contains it. Scores pool the five test folds.
"""

import argparse
import hashlib
import multiprocessing
import os
import statistics
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
from rdkit.Chem import MolFromSmiles
from rdkit.Chem.Descriptors import MolWt
from sklearn.cluster import KMeans
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from polyscreen.chemistry.descriptors.teachers import describe, descriptor_names
from polyscreen.chemistry.polymer import parse_polymer
from polyscreen.models.encoder import Encoder
from polyscreen.models.folder import SHIPPED_ENCODER
from polyscreen.models.predictor import Predictor
from polyscreen.sources.datasets import DATASETS, read_values
from polyscreen.sources.measurements import Measurement, read_measurements
from polyscreen.training.predictor.dataset import (
    families,
    on_scale,
    representatives,
    short_hashes,
    tabulate,
)
from polyscreen.training.predictor.fitting import axis_groups, blank_predictor, fit_predictor
from polyscreen.training.predictor.report import scale_unit
from polyscreen.training.predictor.trust import r_squared

# MMPolymer and polyBERT, as Wang et al. report them (CIKM 2024), on folds of their own.
KHAZANA = {
    "band_gap_chain": "0.924, 0.875",
    "band_gap_bulk": "0.934, 0.844",
    "electron_affinity": "0.925, 0.880",
    "ionization_energy": "0.836, 0.705",
    "crystallinity_dft": "0.488, 0.384",
    "dielectric_constant_dft": "0.779, 0.681",
    "refractive_index_dft": "0.864, 0.769",
    "atomization_energy": "",
}
GASES = [f"permeability_{gas}" for gas in ("o2", "co2", "n2", "h2", "he", "ch4")]
COPOLYMERS = "bhati2026_copolymer_tg"
METHODS = ("default", "paper", "descriptors")
STUDIES = [(data, split) for data in ("all", "open") for split in ("polymer", "cluster")]
STUDIES.append(("open", "pair"))
CLUSTERS = 100
NAMED = sum(map(len, descriptor_names().values()))

read = cache(parse_polymer)


def fold_of(key):
    return int(hashlib.sha256(key.encode()).hexdigest()[:8], 16) % 5


class Data:
    """A data set, with the values of each source apart, to be scored against."""

    def __init__(self, measurements, encoder):
        unread = set()
        self.table = tabulate(measurements, encoder, lambda m, why: unread.add(m.polymer), read)
        self.keys = [about.key for about in self.table.properties]
        rows = {polymer: row for row, polymer in enumerate(self.table.polymers)}
        self.values = defaultdict(lambda: defaultdict(list))
        for m in measurements:
            if m.polymer not in unread:
                value = float(on_scale(m.value, m.property))
                self.values[m.source, m.property.key][rows[read(m.polymer)]].append(value)
        self.units = [[unit for unit, _ in polymer.composition] for polymer in rows]
        self.copolymer = np.array([len(units) > 1 for units in self.units])
        self.ladder = np.array(["[d]" in polymer.psmiles for polymer in rows])
        self.families = families(self.table.polymers)

    def truth(self, key, source=None):
        if source is None:
            return self.table.targets[:, self.keys.index(key)]
        medians = np.full(len(self.units), np.nan)
        for row, repeats in self.values[source, key].items():
            medians[row] = statistics.median(repeats)
        return medians

    def split(self, split, fold, cluster_folds):
        """The training and the test rows. A copolymer is tested with its rarer comonomer."""
        if split == "pair":
            test = self.copolymer & [fold_of("+".join(sorted(u))) == fold for u in self.units]
            return ~test, test
        where = cluster_folds.get if split == "cluster" else cache(fold_of)
        train = np.array([all(where(unit) != fold for unit in units) for units in self.units])
        return train, np.array([where(family) == fold for family in self.families])


def load(folder, encoder):
    def values(items):
        return [item for item in items if isinstance(item, Measurement)]

    def files(part):
        paths = sorted((folder / part / "properties").glob("*.csv"))
        if not paths:
            raise SystemExit(f"{folder / part / 'properties'} has no tables.")
        return [m for path in paths for m in values(read_measurements(path))]

    # The publisher's file of gases stands in for the converted one, which has no ladders.
    upstream = values(read_values(DATASETS["polyverse"], folder / "upstream"))
    gases = [m for m in upstream if m.property.category == "permeability"]
    others = [m for m in files("research") if m.property.category != "permeability"]
    shipped = files("open")
    return {"open": Data(shipped, encoder), "all": Data(shipped + others + gases, encoder)}


def cached(path, compute):
    if not path.exists():
        np.save(path, compute())
    return np.load(path)


def assign_clusters(descriptors):
    """The fold of each polymer's k-means cluster, by its atom environments."""
    clusters = KMeans(CLUSTERS, random_state=0).fit_predict(normalize(descriptors[:, NAMED:]))
    rank = np.argsort(np.argsort(np.bincount(clusters), kind="stable"))
    return rank[clusters] % 5


def fit_descriptors(train, targets, test):
    """Kernel ridge, with its settings from three inner folds of up to 1,000 polymers."""
    mean, deviation = train.mean(axis=0), train.std(axis=0) + 1e-3
    deviation[NAMED:] = np.sqrt(train[:, NAMED:].var(axis=0).sum() / 50)
    train, test = (((x - mean) / deviation).clip(-6, 6) for x in (train, test))
    sample = np.random.default_rng(0).permutation(len(train))[:1000]
    centred, best = targets - targets.mean(), []
    for gamma in (3e-4, 1e-3, 3e-3):
        search = GridSearchCV(
            KernelRidge(kernel="precomputed"), {"alpha": [0.003, 0.03, 0.3]}, cv=3
        )
        search.fit(rbf_kernel(train[sample], gamma=gamma).astype(float), centred[sample])
        best.append((search.best_score_, gamma, search.best_params_["alpha"]))
    _, gamma, alpha = max(best)
    model = KernelRidge(alpha, kernel="rbf", gamma=gamma).fit(train, centred)
    return model.predict(test) + targets.mean()


def fit_ours(train, test_fingerprints, groups, recipe, only):
    """The values, the ends of their intervals and the domain flags, by property."""
    blank = blank_predictor(train, "")
    predictor, _ = fit_predictor(train, blank, groups, recipe=recipe, only=only, gate=False)
    *numbers, in_domain = predictor.predict(test_fingerprints)
    results = np.full((4, len(test_fingerprints), len(train.properties)), np.nan, np.float32)
    for column, about in enumerate(predictor.properties):
        scaled = [on_scale(number[:, column], about) for number in numbers]
        results[:, :, train.properties.index(about)] = [*scaled, in_domain[:, column]]
    return results


def scored_keys(data, split, method):
    if data == "all":
        return ["tg", *KHAZANA, *GASES]
    if method == "default" and split != "pair":
        return [about.key for about in Predictor.load().properties]
    return ["tg"]


def run(sets, groups, folder, encoder_digest):
    """Held-out predictions, by data set, split and method."""
    units = sorted({unit for units in sets["all"].units for unit in units})
    version = hashlib.sha256(repr((units, descriptor_names())).encode()).hexdigest()[:8]
    described = cached(folder / f"{version}.npy", lambda: np.array([describe(u) for u in units]))
    clusters = cached(folder / f"{version}-clusters.npy", lambda: assign_clusters(described))
    cluster_folds = dict(zip(units, clusters, strict=True))
    descriptors = dict(zip(units, described, strict=True))

    def baseline(data, train, test, keys):
        results = np.full((4, test.sum(), len(data.keys)), np.nan, np.float32)
        for key in keys:
            known = ~np.isnan(targets := data.truth(key))
            x_train, x_test = (
                np.array([sum(x * descriptors[u] for u, x in p.composition) for p in polymers])
                for polymers in (data.table.subset(known & rows).polymers for rows in (train, test))
            )
            if len(x_test):
                predicted = fit_descriptors(x_train, targets[known & train], x_test)
                results[0, known[test], data.keys.index(key)] = predicted
        return results

    # One process a core, so one thread a process.
    threads = ("OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS")
    os.environ.update(dict.fromkeys(threads, "1"), TF_CPP_MIN_LOG_LEVEL="3")
    results, waiting = {}, []
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), context) as pool:
        for method, (name, split) in [(m, study) for m in METHODS for study in STUDIES]:
            data, keys = sets[name], scored_keys(name, split, method)
            held = np.full((4, len(data.units), len(data.keys)), np.nan, np.float32)
            results[name, split, method] = held
            for fold in range(5):
                train, test = data.split(split, fold, cluster_folds)
                path = folder / f"{version}-{name}-{split}-{fold}-{method}"
                if method == "descriptors":
                    held[:, test] = cached(
                        path.with_suffix(".npy"), partial(baseline, data, train, test, keys)
                    )
                    continue
                path, job = Path(f"{path}-{encoder_digest[:8]}.npy"), None
                if not path.exists():
                    fingerprints = data.table.fingerprints[test]
                    job = pool.submit(
                        fit_ours, data.table.subset(train), fingerprints, groups, method, keys
                    )
                waiting.append((held, test, path, job))
        for held, test, path, job in tqdm(waiting, unit=" fits", mininterval=10):
            held[:, test] = cached(path, job and job.result)
    return results


def show(heading, rows):
    for row in [heading, ["---"] * len(heading), *rows]:
        print("| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in row) + " |")
    print()


def scores(data, held, key, source=None, rows=True):
    truth = data.truth(key, source)
    rows = rows & ~np.isnan(truth)
    truth, (value, low, high, inside) = truth[rows], held[:, rows, data.keys.index(key)]
    return {
        "n": len(truth),
        "r2": r_squared(truth, value - truth),
        "rmse": float(np.sqrt(np.mean((value - truth) ** 2))),
        "coverage": float(np.mean((low <= truth) & (truth <= high))),
        "width": float(np.median(high - low)),
        "inside": float(inside.mean()),
    }


def report_benchmarks(sets, results):
    def line(label, name, keys, source, rows=True, score="r2", published="", split="polymer"):
        def mean(split, method, score):
            held = results[name, split, method]
            return statistics.mean(scores(sets[name], held, k, source, rows)[score] for k in keys)

        def cell(split):
            return " / ".join(
                f"{mean(split, m, score):.{3 if score == 'r2' else 1}f}" for m in METHODS
            )

        coverage = " / ".join(f"{mean(s, 'default', 'coverage'):.0%}" for s in (split, "cluster"))
        return [
            label,
            round(mean(split, "default", "n")),
            cell(split),
            cell("cluster"),
            coverage,
            published,
        ]

    ladder, copolymer = sets["all"].ladder, sets["open"].copolymer
    show(
        [
            "Benchmark",
            "Polymers",
            "Ours / paper / descriptors",
            "Clusters held out",
            "Coverage",
            "Published",
        ],
        [
            *(line(f"`{k}`", "all", [k], "khazana_mtl", published=p) for k, p in KHAZANA.items()),
            line("**Khazana, mean**", "all", KHAZANA, "khazana_mtl", published="0.839, 0.726"),
            line(
                "**PolyMetriX Tg, RMSE in K**", "all", ["tg"], "polymetrix_tg", True, "rmse", "37.6"
            ),
            *(line(f"`{key}`", "all", [key], "polyverse") for key in GASES),
            line("**Six gases, mean**", "all", GASES, "polyverse"),
            line("Six gases, ladders alone", "all", GASES, "polyverse", ladder),
            line("Six gases, without ladders", "all", GASES, "polyverse", ~ladder),
            line("**Open Tg, homopolymers**", "open", ["tg"], None, ~copolymer),
            line(
                "**Copolymer Tg, pair held out**",
                "open",
                ["tg"],
                COPOLYMERS,
                copolymer,
                split="pair",
            ),
            line("Copolymer Tg, monomer held out", "open", ["tg"], COPOLYMERS, copolymer),
        ],
    )


def report_mixing_rules(data):
    """Both rules are given the homopolymers' Tg from the same source as the copolymers'."""
    truth = data.truth("tg", COPOLYMERS)
    rows = np.flatnonzero(data.copolymer & ~np.isnan(truth))
    pure = {data.units[row][0]: truth[row] for row in np.flatnonzero(~data.copolymer)}
    linear, fox = [], []
    for row in rows:
        parts = [
            (pure[u], x, x * MolWt(MolFromSmiles(u)))
            for u, x in data.table.polymers[row].composition
        ]
        tg, moles, masses = np.array(parts).T
        linear.append(moles @ tg)
        fox.append(masses.sum() / (masses @ (1 / tg)))
    for name, mixed in {"Linear mixing": linear, "The Fox equation": fox}.items():
        print(f"{name}: R² {r_squared(truth[rows], mixed - truth[rows]):.3f}")
    print()


def report_shipped(data, results):
    rows = []
    for about in Predictor.load().properties:
        chosen = ~np.isnan(data.truth(about.key))
        chosen[chosen] = representatives(data.table.subset(chosen).polymers)
        plain, far = (
            scores(data, results["open", split, "default"], about.key, rows=chosen)
            for split in ("polymer", "cluster")
        )
        sources = ", ".join(s.split("_")[0] for s, key in data.values if key == about.key)
        rows.append(
            [
                f"`{about.key}`",
                scale_unit(about),
                sources,
                plain["n"],
                f"{plain['r2']:.2f} / {far['r2']:.2f}",
                f"{plain['rmse']:.3g}",
                f"{plain['width']:.3g} / {far['width']:.3g}",
                f"{plain['coverage']:.0%} / {far['coverage']:.0%}",
                f"{plain['inside']:.0%} / {far['inside']:.0%}",
            ]
        )
    show(
        ["Property", "Unit", "Data", "Polymers", "R²", "RMSE", "Width", "Coverage", "In domain"],
        rows,
    )


def report_transfer(data):
    """The shipped model itself, on the Tg of another collection."""
    predictor = Predictor.load()
    held = np.empty((4, len(data.units), len(data.keys)), np.float32)
    tg = [about.key for about in predictor.properties].index("tg")
    held[..., data.keys.index("tg")] = np.stack(predictor.predict(data.table.fingerprints))[..., tg]
    unseen = ~np.isin(short_hashes(p.psmiles for p in data.table.polymers), predictor.seen)
    found = scores(data, held, "tg", "polymetrix_tg", unseen)
    print(
        f"On the {found['n']:,} PolyMetriX polymers that it never saw, the shipped model's Tg has "
        f"an RMSE of {found['rmse']:.0f} K, and its intervals cover {found['coverage']:.0%}."
    )


def report_speed(fingerprints):
    with threadpool_limits(1):
        predictor, start = Predictor.load(), time.process_time()
        predictor.predict(fingerprints)
        spent = (time.process_time() - start) / len(fingerprints)
    print(f"The shipped predictor takes {1000 * spent:.3f} ms of one core for each polymer.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", default=SHIPPED_ENCODER)
    parser.add_argument(
        "--cache", type=Path, help="keeps finished fits; empty it if the code changes"
    )
    arguments = parser.parse_args()
    encoder = Encoder.load(arguments.encoder)
    sets = load(arguments.data, encoder)
    groups = axis_groups(encoder)
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.cache or Path(temporary)
        folder.mkdir(exist_ok=True)
        results = run(sets, groups, folder, encoder.digest)
    report_benchmarks(sets, results)
    report_mixing_rules(sets["open"])
    report_shipped(sets["open"], results)
    report_transfer(sets["all"])
    report_speed(sets["all"].table.fingerprints)


if __name__ == "__main__":
    main()
