"""Using a trained model on new data, and handing it on."""

from pathlib import Path
from typing import Any

import pandas as pd

from mdw.api.runs import Run, load_run
from mdw.datasets.options import make_columns
from mdw.disk import write_new
from mdw.errors import MDWError
from mdw.prediction.alignment import aligned
from mdw.prediction.answers import Answers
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
    **columns: Any,
) -> Answers | pd.DataFrame:
    """What `predict` makes its table of. Links have nothing more than that table."""
    if source is None:
        if not isinstance(model, Run) or model.settings.task == "graph":
            raise MDWError("Give the graphs or molecules to predict.")
        return missing_links(model, top) if model.settings.task == "link" else node_answers(model)
    model = predictor_of(model) if isinstance(model, Run) else model
    new = read_new(source, model.reading(make_columns(**columns)), nodes, graphs)
    return answers_for(model, aligned(model.vocabulary, new, same_codes))


def predict(run: Run | str | Path, source: Any = None, **how: Any) -> pd.DataFrame:
    """Predict new graphs with all of a run's fold models together.

    Parameters:
        run: A run, its id, or a model file.
        source: A file, a list of SMILES, or networkx or PyG graphs. A node or link run takes none:
            it gives its unlabelled nodes, or its likeliest missing links.
        how: The flags for reading; `same_codes=True` if numbered types mean what they did in
            training; and `top`, the number of links.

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
