"""A trained model as one file, without its training data: safetensors, with a card in JSON.

Such a file comes from somebody else, so it is checked whole before it is used. It holds no code.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, Field
from safetensors import SafetensorError

from mdw.config.settings import StoredSettings, make_settings
from mdw.custom.sources import references
from mdw.datasets.dataset import Dataset
from mdw.engines.fitted import FittedModel
from mdw.engines.loading import load_fitted
from mdw.engines.results import Weights
from mdw.errors import MDWError
from mdw.prediction.alignment import MAX_ATTRIBUTES, Vocabulary
from mdw.prediction.domain import TrainingDomain, novelties
from mdw.prediction.predictor import Predictor, predictor_of
from mdw.prediction.uncertainty import Uncertainty
from mdw.store.files import under
from mdw.store.run import Run
from mdw.tasks.encoding import Encoding
from mdw.tasks.targets import Target, target_of

FORMAT = 2  # 1, of MDW 0.2, has no `uncertainty`
MAX_BYTES = 500 * 10**6
MAX_CARD_BYTES = 50 * 10**6
# What reading a file of any content can raise. pydantic's and JSON's errors are ValueErrors.
BROKEN = (SafetensorError, ValueError, LookupError, TypeError, RuntimeError, AssertionError)


class Fold(BaseModel):
    settings: StoredSettings  # with what it chose from a grid
    encoding: Encoding


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int
    run: str = Field(pattern=r"^[0-9a-f]{12}$")
    score: str = Field(max_length=300)
    vocabulary: Vocabulary
    familiar: TrainingDomain
    uncertainty: Uncertainty = Uncertainty()
    folds: list[Fold] = Field(min_length=1, max_length=100)


def why_no_file(run: Run) -> str:
    """A sentence, or "" if the run can be handed on as a model file."""
    if run.settings.task != "graph":
        return "A node or link model predicts within its own network, so it needs its data."
    if not run.settings.spec.layer and run.settings.model != "forest":
        return (
            f"{run.settings.spec.label} is fitted again from its training data to predict, so it "
            "can't be saved without them."
        )
    return ""


def checksum(arrays: Weights) -> np.ndarray:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return np.frombuffer(digest.digest(), np.uint8)


def model_bytes(run: Run) -> bytes:
    if reason := why_no_file(run):
        raise MDWError(reason)
    model = predictor_of(run)
    results = [run.result(fold) for fold in range(run.settings.folds)]
    card = Manifest(
        format=FORMAT,
        run=run.id,
        score=model.score,
        vocabulary=model.vocabulary,
        familiar=model.domain,
        uncertainty=model.uncertainty,
        folds=[
            Fold(settings=run.fold_settings(i), encoding=each.encoding)
            for i, each in enumerate(results)
        ],
    )
    arrays = {"card": np.frombuffer(card.model_dump_json().encode(), np.uint8)}
    for fold, each in enumerate(results):
        arrays |= {
            f"fold-{fold}/{name}": np.ascontiguousarray(a) for name, a in each.weights.items()
        }
    data = safetensors.numpy.save(arrays | {"checksum": checksum(arrays)})
    check_size("This model", len(data))
    check_size("This model's card", arrays["card"].size, MAX_CARD_BYTES)
    return data


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise MDWError(f"{name} has {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB.")


def load_model_file(path: Path) -> Predictor:
    if not path.is_file():
        raise MDWError(f"There is no model file at {path}.")
    check_size(path.name, path.stat().st_size)
    return read_model(path.name, path.read_bytes())


def read_model(name: str, data: bytes) -> Predictor:
    check_size(name, len(data))
    try:
        arrays = safetensors.numpy.load(data)
        if not np.array_equal(arrays.pop("checksum"), checksum(arrays)):
            raise ValueError
        check_size(f"The card of {name}", arrays["card"].nbytes, MAX_CARD_BYTES)
        fields = json.loads(arrays["card"].tobytes())
        if fields["format"] > FORMAT:
            raise MDWError(f"{name} is from a newer MDW. Upgrade MDW to open it.")
        return assembled(Manifest.model_validate(fields), arrays)
    except (*BROKEN, ArithmeticError):
        raise MDWError(f"{name} is not a model file of MDW, or it is damaged.") from None


def assembled(card: Manifest, arrays: Weights) -> Predictor:
    probe = smallest_graph(card.vocabulary)
    outputs = target_of(probe).width
    check_uncertainty(card.uncertainty, target_of(probe))
    settings = card.folds[0].settings.model_copy(update={"folds": len(card.folds)})
    weights = [under(arrays, f"fold-{fold}/") for fold in range(settings.folds)]
    check = checked_forest if settings.model == "forest" else checked_network
    members = [check(*pair, outputs) for pair in zip(card.folds, weights)]
    about = card.vocabulary, card.familiar, card.score, card.uncertainty
    model = Predictor(members, card.run, settings, *about)
    # Parts of the card that contradict each other fail here, and not later on the user's graphs.
    novelties(card.familiar, card.vocabulary, probe)
    with np.errstate(divide="raise", invalid="raise"):
        if model.by_member(probe).shape != (len(card.folds), 1, outputs) or not outputs:
            raise ValueError
    return model


def check_uncertainty(stored: Uncertainty, target: Target) -> None:
    questions = 0 if target.numeric else len(target.questions) or 1
    sound = (
        len(stored.errors) in (0, target.width * target.numeric)
        and len(stored.calibration) in (0, questions)
        and all(len(fit.shifts) == len(target.answer_names) for fit in stored.calibration if fit)
    )
    if not sound:
        raise ValueError


def checked_network(fold: Fold, weights: Weights, outputs: int) -> FittedModel:
    settings, encoding = make_settings(**fold.settings.model_dump()), fold.encoding
    if settings.task != "graph" or not settings.spec.layer or encoding.nodes:
        raise ValueError
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise ValueError
    if not references(settings):  # own code is built only if the user has vouched for it
        # Sizes that the card only claims must take no memory. No model has fewer weights than this.
        rows = encoding.width + (settings.layers - 1) * settings.hidden + outputs
        rows += settings.layers * len(encoding.edge_types)
        if rows * settings.hidden > sum(array.size for array in weights.values()):
            raise ValueError
    elif encoding.words > MAX_ATTRIBUTES:
        raise ValueError
    return load_fitted(settings, encoding, weights, outputs)


def checked_forest(fold: Fold, trees: Weights, outputs: int) -> FittedModel:
    """Every step leads further down and stays within the arrays, so that a walk always ends."""
    from mdw.engines.classical.fitted import FittedForest  # scikit-learn takes a second to load
    from mdw.engines.classical.forest import TREES, WIDTH

    roots, feature, right, values = (trees[k] for k in ("roots", "feature", "right", "values"))
    inner = np.flatnonzero(feature >= 0)
    sound = (
        feature.shape == right.shape == trees["threshold"].shape == (feature.size,)
        and roots.size <= TREES * outputs
        and len(roots) * values.shape[1] == outputs
        and feature.max() < WIDTH
        and min(roots.min(), right.min()) >= 0
        and ((inner < right[inner]) & (right[inner] < feature.size)).all()
        and right[feature < 0].max() < len(values)
        and np.isfinite(values).all()
    )
    if not sound:
        raise ValueError
    return FittedForest(trees)


def smallest_graph(known: Vocabulary) -> Dataset:
    """Two joined nodes, with every feature that the vocabulary names."""
    codes = np.zeros((2, 1), np.int32)
    graph = Dataset(
        "probe",
        node_starts=np.array([0, 2]),
        edges=np.array([[0, 1]]),
        targets=np.zeros(1, np.int32),
        classes=[],
        node_labels=codes if known.nodes.labels else None,
        node_types=known.nodes.labels,
        attributes=np.zeros((2, known.attributes), np.float32) if known.attributes else None,
        descriptors=codes if known.descriptors else None,
        descriptor_types=[""],
        smiles=["CC"],
        edge_labels=codes[0] if known.edges.labels else None,
        edge_types=known.edges.labels,
    )
    return known.with_targets(graph)
