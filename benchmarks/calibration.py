"""What Predict's correction does to probabilities, on the sets on which it was chosen.

    python -m benchmarks.calibration [MODEL ...] [--sets NAME ...]

Ten fold models are trained on half of a set and predict the other half, and then the reverse.
A cell is the log loss and the expected calibration error.
"""

import argparse
from collections.abc import Iterator

import numpy as np

from benchmarks.common import dataset, header, machine, row
from mdw.config.models import model_named
from mdw.datasets.dataset import Dataset
from mdw.engines.fold import train_fold
from mdw.experiments.spec import resolve
from mdw.prediction.calibration import calibration_error, fit_platt, reliability
from mdw.tasks.splits import TEST, Split, make_roles

SEED = 7
SETS = ["PTC_MR", "BZR", "COX2", "DHFR", "MUTAG", "IMDB-BINARY", "ENZYMES"]
WAYS = ("The folds' mean", "That mean, scaled", "Predict")
# A half's held-out classes and probabilities, and the other half's classes and [folds, …] ones.
Half = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def halves(data: Dataset, model: str) -> Iterator[Half]:
    settings = resolve(data, model, seed=SEED).settings
    for unseen in make_roles(data, settings.but(folds=2)) == TEST:
        seen, new = np.flatnonzero(~unseen), np.flatnonzero(unseen)
        tests, held_out, by_fold = [], [], []
        for fold, roles in enumerate(make_roles(data.subset(seen), settings)):
            train, validation, test = (seen[part] for part in Split.from_roles(roles))
            split = Split(train, validation, np.union1d(test, new))  # a test part chooses nothing
            said = train_fold(data, settings, split, fold, "cpu", lambda _: None).predictions
            tests.append(test)
            held_out.append(said[~unseen[split.test]])
            by_fold.append(said[unseen[split.test]])
        classes = data.targets[np.concatenate(tests)]
        yield classes, np.vstack(held_out), data.targets[new], np.stack(by_fold)


def scores(both: list[Half], networks: bool) -> np.ndarray:
    """[ways, 2]"""
    parts = []
    for classes, held_out, new_classes, by_fold in both:
        perfect, mean = np.eye(held_out.shape[1]), by_fold.mean(axis=0)
        fit = fit_platt(perfect[classes], held_out)
        used = fit_platt(perfect[classes], held_out, networks)
        scaled = (
            [fit.corrected(mean[None]), used.corrected(by_fold)] if fit and used else [mean, mean]
        )
        parts.append([perfect[new_classes], mean, *scaled])
    truth, *ways = np.concatenate(parts, axis=1)
    losses = [-np.log((truth * said).sum(axis=1).clip(1e-15)).mean() for said in ways]
    return np.transpose([losses, [calibration_error(reliability(truth, said)) for said in ways]])


def report(model: str, sets: list[str]) -> None:
    header(model, *WAYS)
    table = []
    for name in sets:
        table.append(scores(list(halves(dataset(name), model)), bool(model_named(model).layer)))
        row(name, *(f"{loss:.3f}, {error:.3f}" for loss, error in table[-1]))
    row("**mean**", *(f"{loss:.3f}, {error:.3f}" for loss, error in np.mean(table, axis=0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["mdw-gcn", "wl", "counts"])
    parser.add_argument("--sets", nargs="+", default=SETS)
    asked = parser.parse_args()
    print(machine())
    for each in asked.models:
        report(each, asked.sets)
