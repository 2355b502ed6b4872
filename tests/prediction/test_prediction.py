from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mdw
from mdw.datasets.dataset import Dataset
from mdw.datasets.duplicates import find_copies
from mdw.prediction.alignment import UnknownCodes, aligned
from mdw.prediction.predictor import predictor_of
from mdw.store.models import fold_network
from tests.samples import with_edges, with_numbers, with_yes_no


@pytest.fixture
def molecules(tmp_path):
    rings = ["c1ccccc1", "C1CC1", "C1CCC1", "C1CCCC1", "c1ccncc1", "C1CCOC1", "C1CCCCC1", "C1CNC1"]
    rows = [
        f"{ring}{'C' * (n % 3)}{end},{name},lab{n}"
        for ring in rings
        for n in range(6)
        for end, name in (("O", "wet"), ("C", "=dry"))
    ]
    (tmp_path / "m.csv").write_text("\n".join(["smiles,class,lab", *rows]))
    return mdw.load_dataset(tmp_path / "m.csv", group="lab")


@pytest.mark.parametrize("split", ["duplicates", "group", "scaffold", "auto"])
def test_a_grouped_split_keeps_each_group_on_one_side(train, molecules, split):
    groups = {"duplicates": find_copies(molecules).first, "scaffold": molecules.scaffolds}.get(
        split, molecules.groups
    )
    run = train(molecules, model="majority", split=split)
    assert 5 < len(set(groups)) < len(molecules)
    assert ((run.roles == 2).sum(0) == 1).all()
    assert all(len(set(fold[groups == g])) == 1 for fold in run.roles for g in set(groups))


def test_predict_gives_one_row_for_each_row(cli, train, molecules, tmp_path):
    run = train(molecules, epochs=30)
    (tmp_path / "new.csv").write_text("name,smiles\n=a,C1CC1CO\nb,oops\n\nc,C1CC1CC\nd,C[Se]C\n")
    rows = cli("predict", run.id, tmp_path / "new.csv", "--out", tmp_path / "out.csv", "--json")[
        "predictions"
    ]
    assert [(row["line"], row["label"]) for row in rows[:3]] == [(2, "wet"), (3, None), (5, "=dry")]
    assert [bool(row["note"]) for row in rows] == [False, True, False, True]
    assert "Se" in rows[3]["note"]
    known = molecules.graph(molecules.names.graphs.index("C1CC1CO"))
    expected = np.mean(
        [fold_network(run, fold).trace(known).probabilities for fold in range(3)], axis=0
    )
    np.testing.assert_allclose(list(rows[0]["probabilities"].values()), expected, atol=1e-5)
    assert "2,'=a,wet" in (tmp_path / "out.csv").read_text()
    assert "exists" in cli(
        "predict", run.id, "--smiles", "CC", "--out", tmp_path / "out.csv", fails=True
    )


def test_typed_smiles_work_on_a_run_whose_atoms_are_numbers(train, mutag):
    run = train(mutag, edge_types=True)
    smiles = "c1ccc2c(c1)ccc1cc(ccc21)[N+](=O)[O-]"  # MUTAG's first molecule
    ours, theirs = mdw.predict(run, [smiles]), mdw.predict(run, mutag)
    assert ours["predicted class"][0] == theirs["predicted class"][0]
    assert ours["p(mutagenic)"][0] == pytest.approx(theirs["p(mutagenic)"][0], abs=1e-5)


@pytest.mark.parametrize("model", ["wl", "counts", "size"])
def test_models_without_weights_predict_what_they_stored(train, mutag, model):
    run = train(mutag, model=model, folds=1)
    table = mdw.predict(run, mutag)
    np.testing.assert_allclose(
        table["p(mutagenic)"][run.split(0).test], run.result(0).predictions[:, 1], atol=1e-6
    )


def test_an_unseen_degree_is_flagged(train, hubs):
    table = mdw.predict(
        train(hubs, features="degree"), [nx.Graph(hubs.graph(0).edges.tolist()), nx.star_graph(99)]
    )
    assert table.note[0] == ""
    assert "degree 99" in table.note[1]


def test_new_graphs_are_read_with_the_columns_and_types_of_training(train, tmp_path):
    edges, nodes = tmp_path / "e.csv", tmp_path / "n.csv"
    edges.write_text("graph,from,to,class\n" + "".join(f"g{g},0,1,{g % 2}\n" for g in range(20)))
    rows = (f"g{g},{v},{2 - g % 2},{1 + g % 2}\n" for g in range(20) for v in (0, 1))
    nodes.write_text("graph,id,type,role\n" + "".join(rows))
    data = mdw.load_dataset(edges, nodes=nodes, node_type="role")
    run, truth = train(data, model="counts"), ["0", "1"] * 10
    assert mdw.predict(run.id, edges, nodes=nodes).label.tolist() == truth
    assert mdw.predict(run, data.to_pyg()).label.tolist() == truth  # positions 0 and 1 are 1 and 2


def test_a_listed_smiles_with_a_space_is_not_read_in_part(train, mutag):
    assert mdw.predict(train(mutag, model="size"), ["CCC O", "CC"]).label.isna().tolist() == [
        True,
        False,
    ]


def test_predictions_keep_every_input_column_and_row(cli, train, molecules, real_data, tmp_path):
    source = real_data.parent / "inputs" / "ids-to-keep.csv"
    cli("predict", train(molecules).id, source, "--out", tmp_path / "out.csv")
    given, written = pd.read_csv(source), pd.read_csv(tmp_path / "out.csv")
    pd.testing.assert_frame_equal(written[list(given)], given)
    assert written.spread.isna().tolist() == [False, True, False]
    assert "RDKit" in written.note[1]


def test_an_input_column_is_never_taken_for_the_prediction(train, molecules, tmp_path):
    (tmp_path / "new.csv").write_text("smiles,class,note\nC1CC1CO,mine,007\n")
    row = mdw.predict(train(molecules), tmp_path / "new.csv").iloc[0]
    assert (row["class (input)"], row["note (input)"]) == ("mine", "007")
    assert "class" not in row


@pytest.mark.parametrize("values", [("yes", "no"), ("1.5", "0.5")])
def test_the_table_says_what_is_predicted(cli, train, tmp_path, values):
    rows = [f"{'C' * n}{end},{value}" for n in range(1, 16) for end, value in zip("OC", values)]
    (tmp_path / "m.csv").write_text("\n".join(["smiles,wetness", *rows]))
    kind = "class" if "yes" in values else "number"
    run = train(mdw.load_dataset(tmp_path / "m.csv", target_kind=kind), model="counts")
    header = cli("predict", run.id, "--smiles", "CCO").splitlines()[2]
    assert "predicted wetness" in header
    assert "label" not in header
    if kind == "class":
        mdw.save_model(train(run.dataset, epochs=30), tmp_path / "model.safetensors")
        table = mdw.predict(tmp_path / "model.safetensors", ["CCCO", "CCCC"])
        assert table["predicted wetness"].tolist() == ["yes", "no"]


@pytest.mark.parametrize(
    ("variant", "columns"),
    [
        (with_numbers, ["value"]),
        (lambda data: with_numbers(data, 2, 0.2), ["value(target 1)", "value(target 2)"]),
        (lambda data: with_yes_no(with_edges(data), 2), ["p(target 1)", "p(target 2)"]),
    ],
)
def test_any_target_gets_the_mean_and_spread_of_the_folds(train, hubs, variant, columns):
    run = train(data := variant(hubs), grid="layers=1,2")
    by_fold = [fold_network(run, fold).trace(data.graph(5)).predictions for fold in range(3)]
    row = mdw.predict(run, data).iloc[5]
    as_they_are = [not fit for fit in predictor_of(run).uncertainty.calibration] or slice(None)
    said, mean = row[columns].to_numpy(float), np.mean(by_fold, axis=0)
    np.testing.assert_allclose(said[as_they_are], mean[as_they_are], rtol=1e-4)
    np.testing.assert_allclose(said, mean, atol=0.1, rtol=1e-4)
    spreads = list(row.filter(like="spread"))
    np.testing.assert_allclose(spreads, np.std(by_fold, axis=0, ddof=1), rtol=1e-3, atol=1e-5)
    seen = predictor_of(run).trace(data.graph(5))
    np.testing.assert_allclose(seen.contributions.sum((0, 1)) + seen.bias, seen.outputs, atol=1e-3)


def test_water_is_no_drug_but_a_model_file_rarely_flags_held_out_drugs(train, real_data, tmp_path):
    table = pd.read_csv(real_data / "molecules" / "BBBP.csv").sample(800, random_state=0)
    table[:600].to_csv(tmp_path / "old.csv", index=False)
    run = train(mdw.load_dataset(tmp_path / "old.csv", target="p_np"), epochs=1, folds=2)
    found = mdw.predict(run, ["O", "[Xe]"])
    assert found.unfamiliar[:2].all()
    assert "1 atom" in found.note[0]
    assert "Xe" in found.note[1]
    from_file = mdw.predict(mdw.save_model(run, tmp_path / "m"), ["O", *table.smiles[600:]])
    assert from_file.unfamiliar[0]
    assert from_file.unfamiliar[1:].mean() < 0.05


def test_another_tu_sets_codes_are_mapped_by_name_or_asked_about(cli, train, mutag, real_data):
    run = train(mutag, edge_types=True)
    ptc = mdw.load_dataset(real_data / "tu" / "PTC_MR.zip")
    read = aligned(predictor_of(run).vocabulary, ptc)
    assert read.shown_types() == ptc.shown_types()
    assert read.node_types != ptc.node_types
    bonds = [[d.names.edge_types[t] for t in d.edge_types] for d in (read, ptc)]
    assert bonds[0] == bonds[1]
    assert read.names.edge_types == mutag.names.edge_types

    unnamed = ptc.with_names(node_types={}, edge_types={})
    with pytest.raises(UnknownCodes) as asked:
        mdw.predict(run, unnamed)
    assert (asked.value.dataset, asked.value.part) == ("PTC_MR", "node")
    assert len(mdw.predict(run, unnamed, same_codes=True)) == 344
    on_unnamed = train(unnamed, model="counts")
    assert len(mdw.predict(on_unnamed, unnamed)) == 344
    assert "--same-codes" in cli("predict", on_unnamed.id, "MUTAG", fails=True)
    assert (
        len(cli("predict", on_unnamed.id, "MUTAG", "--same-codes", "--json")["predictions"]) == 188
    )


def test_a_molecule_is_read_with_the_runs_descriptors_and_bonds(train, molecules):
    run = train(molecules)
    alone = mdw.predict(run, ["Oc1ccccc1"])["p(wet)"][0]
    together = mdw.predict(run, ["C#[N+][O-]", "C1=CC=C(O)C=C1", "OC1CCCCC1"])["p(wet)"]
    assert together[1] == pytest.approx(alone, abs=1e-5) != together[2]
    with pytest.raises(mdw.MDWError, match="descriptors"):
        mdw.predict(run, [nx.path_graph(3)])


def test_smiles_are_rebuilt_as_mutagenicity_has_its_molecules(train, real_data, tmp_path):
    data = mdw.load_dataset(real_data / "tu" / "Mutagenicity.zip")
    run = train(data, folds=1, epochs=1)
    spellings = ["Cc1ccccc1O", "CC1=CC=CC=C1O", "CC1=C(O)C=CC=C1", "Oc1ccccc1C"]
    (file := tmp_path / "cresol.csv").write_text(
        "smiles,class\n" + "".join(f"{smiles},{i % 2}\n" for i, smiles in enumerate(spellings))
    )
    cresol = aligned(predictor_of(run).vocabulary, mdw.load_dataset(file)).graph(0)
    bonds = [data.names.edge_types[cresol.edge_types[label]] for label in cresol.edge_labels]
    assert Counter(cresol.shown_types()) == {"C": 7, "H": 8, "O": 1}
    assert Counter(bonds) == {"single": 13, "double": 3}
    tables = [mdw.predict(run, source) for source in (spellings, mdw.load_dataset(file))]
    table = pd.concat(tables)
    assert np.ptp(table["p(mutagenic)"]) < 1e-6
    assert not table.unfamiliar.any()


def test_a_model_of_weighted_graphs_refuses_graphs_without_weights(train, hubs):
    run = train(with_edges(hubs, types=False))
    with pytest.raises(mdw.MDWError, match="trained on edge weights"):
        mdw.predict(run, hubs)


def test_many_graphs_are_predicted_a_part_at_a_time_with_the_same_result(train, hubs, monkeypatch):
    run, sizes, subset = train(hubs), [], Dataset.subset
    whole = mdw.predict(run, hubs)
    monkeypatch.setattr("mdw.prediction.predictor.NODES_AT_ONCE", hubs.node_count // 7)
    monkeypatch.setattr(Dataset, "subset", lambda *all: sizes.append(len(all[1])) or subset(*all))
    pd.testing.assert_frame_equal(mdw.predict(run, hubs), whole, atol=1e-6)
    assert len(sizes) == 7


def test_a_long_table_is_printed_and_written_whole(cli, train, hubs, tmp_path, monkeypatch):
    run = train(hubs)
    monkeypatch.setattr("mdw.cli.output.MAX_LAID_OUT", 50)
    monkeypatch.setattr("mdw.reports.tables.CSV_ROWS", 70)
    cli("predict", run.id, "generated-hubs", "--out", tmp_path / "all.csv")
    written = (tmp_path / "all.csv").read_text("utf-8-sig")
    assert written == mdw.predict(run, hubs).to_csv(index=False, lineterminator="\n")
    printed = cli("predict", run.id, "generated-hubs").splitlines()
    assert [line.split()[0] for line in printed[2:203]] == ["line", *map(str, range(1, 201))]
