import json
import re
import shutil
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdw import MDWError, load_dataset
from mdw.audit.facts import facts
from mdw.datasets.dataset import Dataset
from tests.support import TOY, small_datasets, write_tu

PUBLISHED = {  # graphs, nodes, edges, classes
    "MUTAG": (188, 3371, 3721, 2),
    "PTC_MR": (344, 4915, 5054, 2),
    "PROTEINS": (1113, 43471, 81044, 2),
    "IMDB-BINARY": (1000, 19773, 96531, 2),
    "ENZYMES": (600, 19580, 37282, 6),
    "NCI1": (4110, 122747, 132753, 2),
    "Cuneiform": (267, 5680, 11961, 30),
    "Letter-high": (2250, 10507, 10125, 15),
    "Fingerprint": (2800 - 651, 15167, 12378, 15),
    "DBLP_v1": (19456, 203954, 382256, 2),
}
NOTES = {
    "self-loop": "1 self loop",
    "attributes-only": "attributes are the features",
    "no-features": "degrees are the features",
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_real_archives_give_their_published_counts(real_data, name):
    data = load_dataset(real_data / "tu" / f"{name}.zip")
    assert (len(data), data.node_count, len(data.edges), len(data.classes)) == PUBLISHED[name]
    assert ("Left out 651 graphs without nodes." in data.notes) == (name == "Fingerprint")


def test_every_case_gives_its_expected_result(real_data):
    cases = real_data.parent / "cases"
    expected = json.loads((cases / "expected.json").read_text())
    assert set(expected) == {path.name for path in cases.iterdir() if path.is_dir()}
    for case, outcome in expected.items():
        if "refused" in outcome:
            with pytest.raises(MDWError, match=outcome["names"]) as error:
                load_dataset(cases / case)
            numbers = re.findall(r"\d+", outcome["refused"])
            assert set(numbers) <= set(re.findall(r"\d+", str(error.value))), case
        else:
            found = facts(load_dataset(cases / case))
            assert {key: found[key] for key in outcome["reads"]} == outcome["reads"], case
            assert (
                NOTES[case] in " ".join(found["notes"])
                if "notes" in outcome
                else not found["notes"]
            )


@pytest.mark.parametrize("name", ["MUTAG", "ENZYMES", "Cuneiform"])
def test_graphs_equal_those_pyg_reads(real_data, tmp_path, name):
    from torch_geometric.datasets import TUDataset

    shutil.unpack_archive(real_data / "tu" / f"{name}.zip", tmp_path / "unpacked")
    shutil.copytree(tmp_path / "unpacked" / name, tmp_path / name / "raw")
    ours = load_dataset(tmp_path / name).to_pyg()
    for a, b in zip(ours, TUDataset(str(tmp_path), name), strict=True):
        assert a.x.equal(b.x)
        assert a.edge_index.equal(b.edge_index)
        assert a.y.equal(b.y)
        assert b.edge_attr is None or a.edge_attr.equal(b.edge_attr)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(", ", "\t"),
        lambda text: text.replace(", ", ";").replace(".", ","),
        lambda text: "\n" + text.replace("\n", "\n,\n"),
        lambda text: "Export of 3 graphs\n\nfrom, to\n" + text,
        lambda text: re.sub(r"([-\d.]+)", r'"\1"', text),
        lambda text: re.sub(r"(?<![.\d])(\d)(?![.\d])", r"\1.0", text),
    ],
    ids=["notepad", "old-mac", "tabs", "decimal-commas", "empty-rows", "title", "quotes", "floats"],
)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, resave):
    saved = write_tu(tmp_path / "saved", **{part: resave(text) for part, text in TOY.items()})
    assert load_dataset(saved).fingerprint == load_dataset(write_tu(tmp_path / "clean")).fingerprint


def test_a_zip_may_nest_shout_and_carry_clutter(tmp_path):
    with zipfile.ZipFile(tmp_path / "toy.ZIP", "w") as archive:
        for part, text in TOY.items():
            archive.writestr(f"a/b/c/d/TOY_{part}.txt".upper(), text)
            archive.writestr(f"__MACOSX/a/._TOY_{part}.txt", b"\0\5")
    clean = load_dataset(write_tu(tmp_path / "clean"))
    assert load_dataset(tmp_path / "toy.ZIP").fingerprint == clean.fingerprint


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": "1, 2\n\n2, x\n"}, "TOY_A.txt, line 3: 'x' is not a number"),
        ({"A": "1, 2\n2, 99\n"}, "line 2: node id 99"),
        ({"A": "1, 2\n2\n"}, "line 2: expected 2 values, found 1"),
        ({"A": "1, 2\n".encode("utf-16")}, "not UTF-8"),
        ({"graph_labels": "0,3\n1,2\n5,5\n"}, "decimal comma"),
        ({"graph_labels": "1\n1\n1\n"}, "only one class"),
        ({"edge_labels": "0\n1\n"}, "2 labels for 6 edges"),
        ({"graph_labels": "class\nyes\nno\nyes\n"}, "heading"),
        ({"graph_labels": "0, 1\n1\n0, 0\n"}, "line 2: expected 2 values"),
        ({"graph_indicator": ""}, "empty"),
        ({"graph_indicator": "1\n1\n1\n2\n2\n1e18\n"}, "highest possible"),
        ({"node_attributes": "1\n2\n3\n4\n5\n1e300\n"}, "line 6: this number is too large"),
    ],
)
def test_a_fault_is_named(tmp_path, changes, message):
    with pytest.raises(MDWError, match=message):
        load_dataset(write_tu(tmp_path, **changes))


def test_two_datasets_in_one_folder_are_never_guessed_between(tmp_path):
    write_tu(write_tu(tmp_path), "OTHER")
    with pytest.raises(MDWError, match="more than one"):
        load_dataset(tmp_path)
    assert load_dataset(tmp_path / "OTHER_A.txt").name == "OTHER"


@given(dataset=small_datasets(), data=st.data())
def test_a_dataset_written_in_any_node_order_reads_back(tmp_path_factory, dataset, data):
    owners = np.array(data.draw(st.permutations(dataset.graph_of_node.tolist())))
    place = np.argsort(owners, kind="stable")  # graphs interleave; each keeps its own order
    folder = write_tu(
        tmp_path_factory.mktemp("tu"),
        A="".join(f"{a}, {b}\n" for a, b in place[dataset.edges] + 1),
        graph_indicator="\n".join(map(str, owners + 1)),
        graph_labels="\n".join(dataset.classes[t] for t in dataset.targets),
        node_labels="\n".join(np.array(dataset.shown_types())[np.argsort(place)]),
        node_attributes=None,
    )
    read = load_dataset(folder)
    assert (
        read.fingerprint == dataset.fingerprint == Dataset.from_bytes(read.to_bytes()).fingerprint
    )


@given(
    part=st.sampled_from(list(TOY)),
    at=st.integers(0, 30),
    junk=st.text("0159-.,;e\n xé²\0", max_size=5),
)
def test_a_damaged_file_gives_a_dataset_or_a_sentence(tmp_path_factory, part, at, junk):
    damaged = TOY[part][:at] + junk + TOY[part][at + 1 :]
    with suppress(MDWError):
        data = load_dataset(write_tu(tmp_path_factory.mktemp("tu"), **{part: damaged}))
        assert np.equal(*data.graph_of_node[data.edges].T).all()
