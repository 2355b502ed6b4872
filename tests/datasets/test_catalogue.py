from dataclasses import replace

import numpy as np
import pytest

from mdw import load_dataset
from mdw.datasets.catalogue import describe, is_published
from mdw.datasets.published import GRAPH_SETS
from mdw.tasks.defaults import data_defaults

VALENCES = {"H": 1, "F": 1, "O": 2, "C": 4}


@pytest.mark.parametrize("name", GRAPH_SETS)
def test_each_set_of_the_suite_is_recognised_and_its_names_fit_its_codes(real_data, name):
    data = load_dataset(real_data / "tu" / f"{name}.zip")
    assert is_published(data)
    assert set(data.names.classes) == set(data.classes)
    assert set(data.names.node_types) in (set(), set(data.node_types))
    assert set(data.names.edge_types) >= set(data.edge_types) or not data.names.edge_types
    if "double" in data.names.edge_types.values() and data.edge_labels is not None:
        # With the wrong names for atoms or bonds, many atoms would have too many bonds.
        orders = {"double": 2, "triple": 3}
        order = np.array([orders.get(data.names.edge_types[code], 1) for code in data.edge_types])
        bonds = np.bincount(data.edges.ravel(), order[data.edge_labels].repeat(2), data.node_count)
        allowed = np.array([VALENCES.get(element, 9) for element in data.shown_types()])
        assert (bonds > allowed).mean() < 0.002


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("tu/MUTAG.zip", ("labels", False, "accuracy")),
        ("tu/PROTEINS.zip", ("labels", False, "accuracy")),
        ("tu/ENZYMES.zip", ("both", False, "accuracy")),
        ("tu/BZR.zip", ("labels", False, "roc_auc")),
        ("planetoid/Cora", ("attributes", False, "accuracy")),
    ],
)
def test_a_set_uses_what_its_benchmark_does(real_data, file, expected):
    data = load_dataset(real_data / file)
    found = data_defaults(data, data.usual_task)
    assert (found["features"], found["edge_types"], found["metric"]) == expected


def test_other_labels_on_a_published_sets_graphs_are_not_published(mutag):
    relabelled = replace(mutag, targets=np.roll(mutag.targets, 1))
    assert not is_published(relabelled)
    as_read = describe(relabelled.with_names(classes={}).with_origin(credit="", description=""))
    assert (as_read.origin.credit, as_read.names.classes) == ("", {})
    assert not is_published(mutag.with_names(graphs=["secret"] * 188))


def test_classes_without_known_names_keep_their_numbers_and_say_what_they_are(real_data):
    data = load_dataset(real_data / "tu" / "IMDB-BINARY.zip")
    assert (data.classes, data.shown_classes) == (["0", "1"], ["genre 0", "genre 1"])
    assert "which genre" in data.notes[-1]


def test_ptc_has_the_same_classes_in_both_its_files(real_data):
    text, tu = (load_dataset(real_data / file) for file in ("gin-text/PTC.txt", "tu/PTC_MR.zip"))
    assert text.shown_classes == tu.shown_classes
    assert text.class_counts.tolist() == tu.class_counts.tolist()
