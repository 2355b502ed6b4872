"""Do Predict's intervals, probabilities and flags hold on molecules that a run never saw?

    python -m benchmarks.trust [ESOL BBBP Tox21 flags speed] [--model MODEL] [--split SPLIT ...]

A run is cross-validated on nine tenths of a set and predicts the rest, for five of the tenths.
The methods were chosen on the other five of ESOL (--development) and in benchmarks.calibration.
It needs MDW_TEST_DATA and MAPIE. Runs are kept in MDW_HOME, so a second call only scores them.
"""

import argparse
import os
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from mapie.regression import CrossConformalRegressor
from rdkit import Chem, DataStructs, rdBase
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import PredefinedSplit

import mdw
from benchmarks.accuracy import SOLUBILITY
from benchmarks.common import header, machine, row
from mdw.datasets.dataset import Dataset
from mdw.experiments.spec import resolve
from mdw.prediction.alignment import aligned
from mdw.prediction.answers import score_columns
from mdw.prediction.calibration import answers_to, calibration_error, reliability
from mdw.prediction.neighbours import neighbours_of
from mdw.prediction.new_graphs import read_new
from mdw.prediction.predictor import predictor_of
from mdw.store.run import Run
from mdw.tasks.splits import TEST, make_roles
from mdw.tasks.targets import target_of

SEED = 2025
FAR = 0.4  # a similarity
Trials = Iterator[tuple[Run, Dataset]]


@cache
def molecules(name: str) -> Dataset:
    path = Path(os.environ["MDW_TEST_DATA"]) / "molecules" / f"{name}.csv"
    assays = path.read_text().partition("\n")[0].split(",")[:12]
    return mdw.load_dataset(path, target={"ESOL": SOLUBILITY, "BBBP": "p_np"}.get(name, assays))


def trials(name: str, model: str, split: Any, tenths: range) -> Trials:
    """A run on nine tenths of the data, and the tenth that it never saw."""
    data = molecules(name)
    roles = make_roles(data, resolve(data, model, split=split, seed=SEED).settings)
    for held in roles[tenths] == TEST:
        rest = data.subset(np.flatnonzero(~held))
        yield mdw.train(rest, model, split=split, workers=1), data.subset(np.flatnonzero(held))


def by_fold(run: Run, new: Dataset) -> np.ndarray:
    model = predictor_of(run)
    return model.by_member(aligned(model.vocabulary, new))


def cv_plus(run: Run, new: Dataset) -> np.ndarray:
    """MAPIE's 90% intervals [new, 2], from the run's own fold models."""
    folds = (run.roles == TEST).argmax(axis=0)
    said = np.hstack([by_fold(run, run.dataset), by_fold(run, new)])[..., 0]

    class FoldModel(RegressorMixin, BaseEstimator):
        """Its input is a molecule's number. Fitting finds the fold that was left out."""

        def fit(self, numbers: np.ndarray, _: np.ndarray) -> "FoldModel":
            left_out = np.setdiff1d(folds, folds[numbers[:, 0]])
            self.said_ = said[left_out[0]] if len(left_out) else said.mean(axis=0)
            return self

        def predict(self, numbers: np.ndarray) -> np.ndarray:
            return self.said_[numbers[:, 0]]

    numbers = np.arange(said.shape[1])[:, None]
    mapie = CrossConformalRegressor(FoldModel(), 0.9, method="plus", cv=PredefinedSplit(folds))
    mapie.fit_conformalize(numbers[: len(folds)], run.dataset.targets[:, 0])
    return mapie.predict_interval(numbers[len(folds) :])[1][..., 0]


def intervals(title: str, found: Trials) -> None:
    ends: dict[str, list[np.ndarray]] = {"A run": [], "Its model file": [], "MAPIE's CV+": []}
    truths, similarities = [], []
    for run, new in found:
        table = mdw.predict(run, new.smiles)
        with tempfile.TemporaryDirectory() as folder:
            from_file = mdw.predict(mdw.save_model(run, Path(folder) / "model"), new.smiles)
        ours = (each[["low", "high"]].to_numpy() for each in (table, from_file))
        for name, made in zip(ends, (*ours, cv_plus(run, new))):
            ends[name].append(made)
        truths.append(new.targets[:, 0])
        similarities.append(table.similarity)
    truth, far = np.concatenate(truths), np.concatenate(similarities) < FAR
    header(f"{title}, {len(truth)}", "Covered", "Mean width", f"Covered of {far.sum()} under {FAR}")
    for name, parts in ends.items():
        low, high = np.vstack(parts).T
        inside = (low <= truth) & (truth <= high)
        row(name, f"{inside.mean():.1%}", f"{(high - low).mean():.2f}", f"{inside[far].mean():.1%}")


def probabilities(title: str, found: Trials) -> None:
    """The tenths are pooled, and each target has its own error."""
    parts = []
    for run, new in found:
        said = mdw.predict(run, new.smiles)[score_columns(run.target)].to_numpy()
        truth = target_of(new).as_columns(np.arange(len(new)))
        parts.append(np.stack([truth, said, by_fold(run, new).mean(axis=0)]))
    target, pooled = run.target, np.concatenate(parts, axis=1)
    header(f"{title}, {pooled.shape[1]}", "Calibration error", "Of the worst target", "Log loss")
    for name, which in (("Predict", 1), ("The folds' plain mean", 2)):
        errors, losses = [], []
        for question in range(len(target.questions) or 1):
            answers = answers_to(target, question, pooled)
            truth, said = answers[[0, which]][:, np.isfinite(answers[0, :, 0])]
            errors.append(calibration_error(reliability(truth, said)))
            losses.append(-np.log((truth * said).sum(axis=1).clip(1e-15)).mean())
        row(name, f"{np.mean(errors):.3f}", f"{max(errors):.3f}", f"{np.mean(losses):.3f}")


def fingerprints(smiles: list[str]) -> list[Any]:
    generator = GetMorganGenerator(radius=2, fpSize=2048)
    with rdBase.BlockLogs():
        return [generator.GetFingerprint(Chem.MolFromSmiles(each)) for each in smiles]


def flags(found: Trials) -> None:
    """Which molecules are far is RDKit's own word. Tox21 is given to the first run only."""
    pairs = list(found)
    own = pd.concat(mdw.predict(run, new.smiles).unfamiliar for run, new in pairs)
    run, others = pairs[0][0], molecules("Tox21").smiles
    taught = fingerprints(run.dataset.smiles)
    nearest = [max(DataStructs.BulkTanimotoSimilarity(f, taught)) for f in fingerprints(others)]
    far = mdw.predict(run, [s for s, near in zip(others, nearest) if near < 0.3]).unfamiliar
    header("After training on ESOL", "Molecules", "Flagged")
    row("Tox21, nearest under 0.3", len(far), f"{far.mean():.1%}")
    row("ESOL, held out", len(own), f"{own.mean():.1%}")


def cpu_seconds(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def speed() -> None:
    """Tox21's molecules, repeated to make 40,000. Nothing is saved by their being repeats."""
    tox21 = molecules("Tox21")
    run = mdw.train(tox21.subset(np.arange(4000)), "majority", workers=1)
    with tempfile.TemporaryDirectory() as folder:
        smiles = np.resize(tox21.smiles[4000:], 40_000)
        (path := Path(folder) / "new.csv").write_text("\n".join(["smiles", *smiles]))
        reading = predictor_of(run).reading()
        new, read = cpu_seconds(lambda: read_new(path, reading))
    searched = cpu_seconds(lambda: neighbours_of(run, new))[1]
    tracemalloc.start()  # which slows it, so it is done again, on the fingerprints that are kept
    neighbours_of(run, new)
    header("40,000 against 4,000", "Reading, CPU s", "Neighbours, CPU s", "The search's peak, MB")
    row("", f"{read:.1f}", f"{searched:.1f}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["ESOL", "BBBP", "Tox21", "flags", "speed"])
    parser.add_argument("--model", default="mdw-gcn")
    parser.add_argument("--split", nargs="+", default=["auto", "scaffold"])
    parser.add_argument("--tenths", type=int, default=5, choices=range(1, 6))
    parser.add_argument("--development", action="store_true")
    asked = parser.parse_args()
    tenths = range(first := 5 * asked.development, first + asked.tenths)
    print(machine())
    for part in asked.parts:
        if part == "speed":
            speed()
        elif part == "flags":
            flags(trials("ESOL", asked.model, "auto", tenths))
        else:
            report = intervals if part == "ESOL" else probabilities
            for split in asked.split:
                report(f"{part}, {split} split", trials(part, asked.model, split, tenths))


if __name__ == "__main__":
    main()
