"""Random datasets, written by pandas, networkx and scipy in the formats and dialects they offer.

The property test and the fuzzer both use this. A `Case` holds files, and what they must read as.
"""

import csv
import gzip
import io
from random import Random
from typing import NamedTuple

import networkx as nx
import pandas as pd
from rdkit import Chem
from scipy.io import mmwrite

from mdw.datasets.options import Columns, Reading
from mdw.datasets.readers.files import in_memory
from mdw.datasets.readers.formats import look_at_files

WORDS = ["ann", "bo", "cy", "di", "ed", "flo", "Zoë", "水", "007", "x_1", "start", "B", "CO", "u"]
SMILES = ["CCO", "c1ccccc1", "CC(=O)O", "C#N", "C/C=C/C", "[Na+].[Cl-]", "CCN", "O", "C1CC1Br"]


class Case(NamedTuple):
    files: dict[str, bytes]
    right: dict  # the parts of `content` that the format can hold


def read(files, **columns):
    given = [in_memory(name, data) for name, data in files.items()]
    return look_at_files(given, given[0].name, Reading(Columns(**columns))).build()


def content(dataset):
    """A dataset in terms of its own names, whatever the order of its nodes."""
    if dataset.classes:
        targets = [dataset.classes[code] if code >= 0 else None for code in dataset.targets]
    else:
        targets = [round(float(value), 4) for value in dataset.targets.ravel()]
    folds = [] if dataset.roles is None else dataset.roles.tolist()
    if not dataset.is_network:
        shapes = [
            (int(n), int(m))
            for n, m in zip(dataset.sizes, dataset.edge_starts[1:] - dataset.edge_starts[:-1])
        ]
        return {"smiles": dataset.smiles, "shapes": shapes, "targets": targets, "folds": folds}
    names = dataset.names.nodes
    weights = [1] * len(dataset.edges) if dataset.edge_weights is None else dataset.edge_weights
    x = [] if dataset.attributes is None else dataset.attributes.astype(float).round(4).tolist()
    return {
        "nodes": set(names),
        "edges": {
            frozenset((names[a], names[b])): round(float(w), 4)
            for (a, b), w in zip(dataset.edges, weights)
        },
        "classes": dict(zip(names, targets)) if dataset.classes else {},
        "attributes": dict(zip(names, x)),
    }


def table_file(frame, stem, random, headerless=False):
    """One of the ways in which pandas writes a frame."""
    index, buffer = random.random() < 0.3, io.BytesIO()
    form = random.choice(["csv"] * 6 + ["xlsx", "parquet"])
    if form == "parquet":
        return {f"{stem}.parquet": frame.rename(columns=str).to_parquet(index=index)}
    header = not headerless or random.random() < 0.5
    if form == "xlsx":
        frame.to_excel(buffer, index=index and header, header=header)
        return {f"{stem}.xlsx": buffer.getvalue()}
    separator = random.choice(",,;\t| ")
    text = (
        frame.to_csv(
            sep=separator,
            decimal=random.choice(".," if separator != " " else "."),
            index=index and header,
            header=header,
            quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
            lineterminator=random.choice(["\n", "\r\n"]),
            na_rep=random.choice(["", "NA", "NaN"] if separator != " " else ["NA"]),
        )
        if separator != " " or not index
        else frame.to_csv(sep=" ", index=False, header=header, na_rep="NA")
    )
    data = text.encode(random.choice(["utf-8", "utf-8-sig"]))
    name = f"{stem}.{random.choice(['csv', 'tsv', 'txt'])}"
    return {f"{name}.gz": gzip.compress(data)} if random.random() < 0.2 else {name: data}


def number(random):
    return round(random.uniform(0.1, 9), random.choice([1, 2, 3]))


def molecules(random):
    smiles = random.sample(SMILES, random.randint(6, len(SMILES)))
    values = [number(random) + 0.05 for _ in smiles]
    targets = random.choice(
        [[round(v, 3) for v in values], [("yes", "no")[i % 2] for i in range(len(smiles))]]
    )
    frame = pd.DataFrame(
        {
            random.choice(["smiles", "SMILES", "structure"]): smiles,
            random.choice(["y", "logP"]): targets,
        }
    )
    folds = []
    if random.random() < 0.4:
        folds = [[0, 1, 2, *(random.randrange(3) for _ in smiles[3:])]]
        frame["split"] = [("train", "valid", "test")[part] for part in folds[0]]
    frame = frame[random.sample(list(frame), frame.shape[1])]
    right = {"smiles": list(map(Chem.CanonSmiles, smiles)), "targets": targets, "folds": folds}
    return Case(table_file(frame, "molecules", random, headerless=not folds), right)


def random_network(random):
    size = random.randint(4, 9)
    graph = nx.gnm_random_graph(size, random.randint(size, 2 * size), random.randrange(10**6))
    graph.remove_nodes_from(list(nx.isolates(graph)))
    names = random.choice([range(size), range(1, size + 1), random.sample(WORDS, size)])
    graph = nx.relabel_nodes(graph, dict(enumerate(names)))
    if random.random() < 0.5:
        nx.set_edge_attributes(graph, {edge: number(random) for edge in graph.edges}, "weight")
    return graph


def edges_of(graph):
    edges = {frozenset(map(str, (a, b))): w for a, b, w in graph.edges(data="weight", default=1)}
    return {"nodes": set(map(str, graph)), "edges": edges}


def with_node_data(graph, random):
    for i, node in enumerate(graph):
        graph.add_node(
            node, **{"class": "pq"[i % 2], "age": round(number(random) + i * 9 + 0.05, 3)}
        )
    return edges_of(graph) | {
        "classes": {str(v): c for v, c in graph.nodes(data="class")},
        "attributes": {str(v): [age] for v, age in graph.nodes(data="age")},
    }


def network_tables(random):
    graph = random_network(random)
    ends = random.choice([("source", "target"), ("from", "to"), ("src_id", "dst_id")])
    edges = nx.to_pandas_edgelist(graph, *ends)
    files = table_file(edges, "edges", random, headerless=edges.shape[1] == 2)
    if random.random() < 0.5:
        return Case(files, edges_of(graph))
    right = with_node_data(graph, random)
    nodes = pd.DataFrame([{"id": node} | values for node, values in graph.nodes(data=True)])
    return Case(files | table_file(nodes, "nodes", random), right)


def network_file(random):
    graph, buffer = random_network(random), io.BytesIO()
    form = random.choice(["graphml", "gml", "gexf", "net", "edgelist", "edges", "mtx", "matrix"])
    right = with_node_data(graph, random) if form in ("graphml", "gml", "gexf") else edges_of(graph)
    if form == "matrix":
        return Case(
            {
                "matrix.csv": nx.to_pandas_adjacency(graph)
                .to_csv(sep=random.choice(",;\t"))
                .encode()
            },
            right,
        )
    if form == "mtx":
        matrix = nx.to_scipy_sparse_array(graph)
        mmwrite(
            buffer,
            random.choice([matrix, matrix.toarray()]),
            symmetry=random.choice(["general", "symmetric"]),
        )
        right = edges_of(nx.convert_node_labels_to_integers(graph, 1))
    elif form == "edgelist":
        nx.write_edgelist(graph, buffer, delimiter=random.choice(" ,\t"))
    elif form == "edges":
        nx.write_weighted_edgelist(graph, buffer, delimiter=random.choice(" ,\t"))
    else:
        getattr(nx, f"write_{form.replace('net', 'pajek')}")(graph, buffer)
    return Case({f"network.{form}": buffer.getvalue()}, right)


def graph_tables(random):
    graphs = [random_network(random) for _ in range(random.randint(3, 6))]
    classes = ["pq"[i % 2] for i in range(len(graphs))]
    parts = (
        nx.to_pandas_edgelist(g).iloc[:, :2].astype(str).assign(graph=f"g{i}")
        for i, g in enumerate(graphs)
    )
    edges = pd.concat(parts, ignore_index=True)
    table = pd.DataFrame({"graph": [f"g{i}" for i in range(len(graphs))], "class": classes})
    right = {"shapes": [(len(g), len(g.edges)) for g in graphs], "targets": classes, "folds": []}
    if random.random() < 0.5:
        return Case(table_file(edges.merge(table), "edges", random), right)
    return Case(table_file(edges, "edges", random) | table_file(table, "graphs", random), right)


def random_case(seed):
    random = Random(seed)
    return random.choice([molecules, network_tables, network_file, graph_tables])(random)
