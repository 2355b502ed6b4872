"""Using a trained model on new data, and handing it on."""

from pathlib import Path
from typing import Any

import pandas as pd

from mdw.api.runs import Run, list_runs, load_run, readable
from mdw.datasets.options import make_columns
from mdw.disk import write_new
from mdw.errors import MDWError
from mdw.prediction.alignment import aligned
from mdw.prediction.answers import Answers
from mdw.prediction.best_run import baseline_sentence, beats, best_baseline
from mdw.prediction.calibration import answered, fit_platt, reliability
from mdw.prediction.held_out import held_out_of
from mdw.prediction.intervals import COVERAGE, check_coverage
from mdw.prediction.model_file import load_model_file, model_bytes
from mdw.prediction.network_answers import TOP_LINKS, missing_links, node_answers
from mdw.prediction.new_graphs import answers_for, read_new
from mdw.prediction.predictor import Predictor, predictor_of


def open_model(model: Run | Predictor | str | Path) -> Run | Predictor:
    """A run, from its id; or the model in a file."""
    if isinstance(model, Run | Predictor):
        return model
    path = Path(model).expanduser()
    is_id = isinstance(model, str) and model.isalnum() and not path.is_file()
    return load_run(str(model)) if is_id else load_model_file(path)


def answers_of(
    model: Run | Predictor,
    source: Any = None,
    *,
    nodes: Any = None,
    graphs: Any = None,
    same_codes: bool = False,
    top: int = TOP_LINKS,
    coverage: float = COVERAGE,
    **columns: Any,
) -> Answers | pd.DataFrame:
    """What `predict` makes its table of. Links have nothing more than that table."""
    check_coverage(coverage)
    if source is None:
        if not isinstance(model, Run) or model.settings.task == "graph":
            raise MDWError("Give the graphs or molecules to predict.")
        if model.settings.task == "link":
            return missing_links(model, top)
        return node_answers(model, coverage)
    model = predictor_of(model) if isinstance(model, Run) else model
    new = read_new(source, model.reading(make_columns(**columns)), nodes, graphs)
    return answers_for(model, aligned(model.vocabulary, new, same_codes), coverage)


def baseline_notes(run: Run, only_if_better: bool = False) -> list[str]:
    """A sentence on the best baseline that is stored for this run's folds, if there is one."""
    baseline = best_baseline(run, readable(list_runs()))
    if not baseline or (only_if_better and not beats(baseline, run)):
        return []
    return [baseline_sentence(run, baseline)]


def reliability_of(run: Run, column: int = 0) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """Of the held-out probabilities; and of the same after Platt scaling, if Predict uses it."""
    truth, said = answered(run.target, column, held_out_of(run))
    fit = fit_platt(truth, said)
    return reliability(truth, said), reliability(truth, fit.corrected(said[None])) if fit else None


def predict(run: Run | str | Path, source: Any = None, **how: Any) -> pd.DataFrame:
    """Predict new graphs with all of a run's fold models together.

    Parameters:
        run: A run, its id, or a model file.
        source: A file, a list of SMILES, or networkx or PyG graphs. A node or link run takes none:
            it gives its unlabelled nodes, or its likeliest missing links.
        how: The flags for reading; `same_codes=True` if numbered types mean what they did in
            training; `coverage`, the share of true values that `low` to `high` should hold; and
            `top`, the number of links.

    Returns: A row for each graph, node or link.

    >>> len(mdw.predict(run, "generated-hubs"))
    200
    """
    found = answers_of(open_model(run), source, **how)
    return found.table() if isinstance(found, Answers) else found


def save_model(run: Run | str, path: str | Path) -> Path:
    """Write a run's fold models, without its data, as one file that `predict` takes.

    Parameters:
        run: A finished run or its id.
        path: A new file.

    Returns: The path.

    >>> mdw.save_model(run, "model.safetensors").exists()
    True
    """
    write_new(path := Path(path).expanduser(), model_bytes(load_run(run)))
    return path
