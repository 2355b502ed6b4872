"""Probabilities that mean what they say: of the calls at 80%, about 80% are right.

Platt scaling is fitted to the held-out predictions, which each come from one fold's model. The
mean of the folds' probabilities is already less sure than any one of them, so scaling that mean
would correct it twice. The mean of their logits is not, and so that is what is scaled.
Part of one network's overconfidence is its own noise, which any mean removes, so several networks
are softened only halfway. benchmarks/calibration.py measures these choices.
"""

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, FiniteFloat
from scipy.special import chdtri, log_softmax, softmax

from mdw.prediction.held_out import HeldOutItems
from mdw.tasks.targets import Target

LEAST = 1e-4  # a smaller probability counts as this, since a forest can give 0
PENALTY = 10  # draws a fit on few items towards no correction
SIGNIFICANCE = 0.01
BINS = 10
MAX_STEPS, LEAST_GAIN = 200, 1e-10  # of a fit


class Platt(BaseModel):
    """softmax(slope × log p + shifts), for the answers to one question."""

    slope: FiniteFloat = Field(gt=0)
    shifts: list[FiniteFloat]
    halfway: bool = False  # between the scaled probabilities and the folds' mean

    def corrected(self, by_fold: np.ndarray) -> np.ndarray:
        """From probabilities [folds, items, answers] to [items, answers]."""
        scaled = softmax(self.slope * logits_of(by_fold).mean(axis=0) + self.shifts, axis=-1)
        return (scaled + by_fold.mean(axis=0)) / 2 if self.halfway else scaled


def logits_of(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities.clip(LEAST))


def answers_to(target: Target, question: int, outputs: np.ndarray) -> np.ndarray:
    """[..., answers]: the classes, or no and yes of one column."""
    if target.exclusive:
        return outputs
    return np.stack([1 - outputs[..., question], outputs[..., question]], axis=-1)


def answered(target: Target, question: int, held: HeldOutItems) -> tuple[np.ndarray, np.ndarray]:
    """The truth and the probabilities of the items that have a value: both [items, answers]."""
    truth, said = (answers_to(target, question, part) for part in (held.truth, held.predictions))
    known = np.isfinite(truth[:, 0])
    return truth[known], said[known]


def penalised_loss(w: np.ndarray, logits: np.ndarray, truth: np.ndarray) -> float:
    """`w` is the slope's logarithm, and then the shifts."""
    return PENALTY * w @ w - (truth * log_softmax(np.exp(w[0]) * logits + w[1:], axis=1)).sum()


def scoring_step(w: np.ndarray, logits: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Fisher scoring: the loss's gradient, over its expected curvature."""
    scaled = np.exp(w[0]) * logits
    p = softmax(scaled + w[1:], axis=1)
    gradient = np.append(((p - truth) * scaled).sum(), (p - truth).sum(axis=0)) + 2 * PENALTY * w
    centred = scaled - (p * scaled).sum(axis=1, keepdims=True)
    curvature = np.zeros((len(w), len(w)))
    curvature[0] = curvature[:, 0] = np.append((p * centred**2).sum(), (p * centred).sum(axis=0))
    curvature[1:, 1:] = np.diag(p.sum(axis=0)) - p.T @ p
    return np.linalg.solve(curvature + 2 * PENALTY * np.eye(len(w)), gradient)


def fit_platt(truth: np.ndarray, probabilities: np.ndarray, networks: bool = False) -> Platt | None:
    """None unless a likelihood-ratio test finds the probabilities miscalibrated.

    `networks` says that the fit is for the mean of several neural networks. The steps are taken
    here, since importing scipy.optimize takes longer than predicting a molecule.
    """
    logits, w = logits_of(probabilities).astype(float), np.zeros(1 + truth.shape[1])
    unchanged = least = penalised_loss(w, logits, truth)
    for _ in range(MAX_STEPS):
        step = scoring_step(w, logits, truth)
        step /= max(1, np.abs(step).max())
        while (loss := penalised_loss(w - step, logits, truth)) > least * (1 + LEAST_GAIN):
            step /= 2
        w, gain, least = w - step, least - loss, loss
        if not gain > least * LEAST_GAIN:
            break
    if 2 * (unchanged - least) < chdtri(truth.shape[1], SIGNIFICANCE):
        return None
    slope, shifts = float(np.exp(w[0])), w[1:].tolist()
    return Platt(slope=slope, shifts=shifts, halfway=networks and slope < 1)


def fit_calibration(target: Target, held: HeldOutItems, networks: bool) -> list[Platt | None]:
    """One for each question that is answered with probabilities."""
    questions = 0 if target.numeric else len(target.questions) or 1
    return [fit_platt(*answered(target, each, held), networks) for each in range(questions)]


def calibrated(target: Target, fits: list[Platt | None], by_fold: np.ndarray) -> np.ndarray:
    """What Predict gives, from [folds, items, outputs]. Without a fit, it is the folds' mean."""
    together = by_fold.mean(axis=0, dtype=float)
    for question, fit in enumerate(fits):
        if fit and target.exclusive:
            together = fit.corrected(by_fold.astype(float))
        elif fit:
            together[:, question] = fit.corrected(answers_to(target, question, by_fold))[:, 1]
    return together


def reliability(truth: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    """For each tenth of probability: the mean that was `said`, the share that `happened`, `items`.

    Of two answers it is about the second, and of more about whichever was called likeliest.
    """
    rows = np.arange(len(truth))
    answer = 1 if truth.shape[1] == 2 else probabilities.argmax(axis=1)
    calls = pd.DataFrame({"said": probabilities[rows, answer], "happened": truth[rows, answer]})
    bins = calls.groupby((calls.said * BINS).astype(int).clip(upper=BINS - 1))
    return bins.mean().assign(items=bins.size()).reset_index(drop=True)


def calibration_error(bins: pd.DataFrame) -> float:
    """The expected calibration error: the mean gap between what was said and what happened."""
    return float(np.average((bins.said - bins.happened).abs(), weights=bins["items"]))
