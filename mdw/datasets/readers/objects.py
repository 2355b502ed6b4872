"""Data that is already in Python: a DataFrame, networkx graphs or PyG's."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any

import networkx as nx
import pandas as pd

from mdw.datasets.dataset import Dataset
from mdw.datasets.options import Reading
from mdw.datasets.readers.files import within_memory
from mdw.datasets.readers.formats import look_at_tables
from mdw.datasets.readers.frames import frame_table
from mdw.datasets.readers.graph_files import graph_tables
from mdw.datasets.readers.pyg_objects import read_pyg
from mdw.datasets.readers.report import Report, finish
from mdw.datasets.readers.table import Table
from mdw.errors import MDWError

NAME = "graphs from Python"


@within_memory(NAME)
def read_objects(source: Any, reading: Reading, more: Sequence[Table] = ()) -> Dataset:
    """`more` are the node and graph tables that came with it."""
    if isinstance(source, pd.DataFrame):
        return look_at_tables(NAME, [frame_table(source, "the DataFrame"), *more], reading).build()
    if isinstance(source, nx.Graph):
        tables = graph_tables({"0": source}, many=not reading.labelled)
        return look_at_tables(source.name or NAME, [*tables, *more], reading).build()
    single = hasattr(source, "stores") or not isinstance(source, Iterable | Sized)
    graphs = [source] if single else list(source)
    if single and hasattr(source, "to_data_list"):  # a batch
        graphs = source.to_data_list()
    if graphs and all(isinstance(graph, nx.Graph) for graph in graphs):
        tables = graph_tables({str(i): graph for i, graph in enumerate(graphs)}, many=True)
        return look_at_tables(NAME, [*tables[: 2 if more else 3], *more], reading).build()
    if graphs and all(hasattr(graph, "edge_index") for graph in graphs) and not more:
        name, report = str(getattr(source, "name", NAME)), Report()
        return finish(read_pyg(name, graphs, reading, report), reading, report)
    raise MDWError(
        "Give a name, a path, a DataFrame, networkx graphs, PyG Data objects or a PyG dataset."
    )
