import json
import shutil

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

import mdw
from mdw.api.predicting import answers_of
from mdw.custom.references import load_model
from mdw.custom.sources import NotInPlace
from mdw.prediction.model_file import checksum, model_bytes, read_model
from tests.samples import with_numbers

WHOLE = """
import pathlib, torch
from torch_geometric.nn import global_add_pool
pathlib.Path({mark!r}).touch()

class Bag(torch.nn.Module):
    def __init__(self, in_channels, hidden_channels, num_layers, out_channels):
        super().__init__()
        self.out = torch.nn.Linear(in_channels, out_channels)

    def forward(self, x, edge_index, batch):
        return self.out(global_add_pool(x, batch))
"""


def assert_same_scores(from_file, from_run):
    """All but what needs the training graphs."""
    shared = from_run.filter(regex=r"^(value|p\(|predicted|spread|name)").columns
    pd.testing.assert_frame_equal(from_file[shared], from_run[shared])
    assert from_file.nearest.isna().all()


def test_a_colleague_predicts_the_same_without_the_data(cli, train, home, tmp_path):
    rows = [f"secret-{n},{'C' * n}(=O)O,{n / 3}" for n in range(2, 32)]
    (tmp_path / "private.csv").write_text("\n".join(["name,smiles,logP", *rows]))
    run = train(mdw.load_dataset(tmp_path / "private.csv", target="logP"), grid="hidden=4,8")
    new, path = ["CCCC(=O)O", "O", "oops"], tmp_path / "model.safetensors"
    expected = mdw.predict(run, new)
    cli("predict", run.id, "--save-model", path)
    assert "exists" in cli("predict", run.id, "--save-model", path, fails=True)
    shutil.rmtree(home)

    assert_same_scores(mdw.predict(path, new), expected)
    (row,) = cli("predict", path, "--smiles", "O", "--json")["predictions"]
    assert row["value"] == pytest.approx(expected.value[1], abs=1e-4)
    assert row["high"] == pytest.approx(expected.high[1], abs=1e-4)
    assert row["unfamiliar"]
    assert not any(word in path.read_bytes() for word in (b"secret", b"private", b"(=O)O"))


def altered(data, change):
    arrays = safetensors.numpy.load(data)
    del arrays["checksum"]
    card = json.loads(arrays["card"].tobytes())
    change(card, arrays)
    arrays["card"] = np.frombuffer(json.dumps(card).encode(), np.uint8)
    return safetensors.numpy.save(arrays | {"checksum": checksum(arrays)})


def test_a_damaged_or_contradictory_file_gets_a_sentence(train, hubs):
    data = model_bytes(train(with_numbers(hubs), model="pyg:GraphConv"))
    assert len(read_model("m", altered(data, lambda card, arrays: None)).members) == 3
    changes = [
        lambda card, arrays: card["folds"][0]["encoding"].update(words=10**12),
        lambda card, arrays: card["folds"][1]["settings"].update(layers=64, hidden=1024),
        lambda card, arrays: card["folds"][2]["settings"].update(task="node"),
        lambda card, arrays: card["folds"][0]["encoding"]["scaling"].update(sd=[1, 2, 3]),
        lambda card, arrays: card["vocabulary"].update(target_names=["a", "b"]),
        lambda card, arrays: card.update(folds=[]),
        lambda card, arrays: card["uncertainty"].update(errors=[[1], [2]]),
        lambda card, arrays: card["uncertainty"].update(errors=[[-1]]),
        lambda card, arrays: card["uncertainty"].update(calibration=[{"slope": 1, "shifts": []}]),
        lambda card, arrays: arrays.pop("fold-0/heads.bias"),
        lambda card, arrays: arrays.update({"fold-0/heads.bias": np.array([np.nan], "f4")}),
    ]
    flipped = data[:-1] + bytes([data[-1] ^ 1])
    others = [b"", data[:-9], flipped, hubs.to_bytes()]
    for bad in others + [altered(data, change) for change in changes]:
        with pytest.raises(mdw.MDWError, match="not a model file"):
            read_model("m", bad)
    with pytest.raises(mdw.MDWError, match="newer"):
        read_model("m", altered(data, lambda card, arrays: card.update(format=9)))


def test_a_file_as_mdw_0_2_wrote_it_says_why_it_has_no_interval(train, hubs):
    def as_then(card, arrays):
        del card["uncertainty"]
        card["format"] = 1

    data = model_bytes(run := train(with_numbers(hubs)))
    found = answers_of(read_model("m", altered(data, as_then)), hubs)
    assert_same_scores(found.table(), mdw.predict(run, hubs))
    assert found.table().low.isna().all()
    assert "so it gives no interval" in " ".join(found.notes)


def test_own_code_runs_only_where_it_is_in_place(train, hubs, home, tmp_path, monkeypatch):
    mark, code = tmp_path / "ran", tmp_path / "bag.py"
    code.write_text(WHOLE.format(mark=str(mark)))
    run = train(hubs, model=load_model(f"{code}:Bag"))
    path, expected = mdw.save_model(run, tmp_path / "m.safetensors"), mdw.predict(run, hubs)
    assert b"global_add_pool" not in path.read_bytes()
    mark.unlink()
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "colleague"))
    with pytest.raises(NotInPlace):
        mdw.predict(path, hubs)
    assert not mark.exists()
    (tmp_path / "colleague" / "models").mkdir(parents=True)
    shutil.copy(code, tmp_path / "colleague" / "models")
    assert_same_scores(mdw.predict(path, hubs), expected)


def test_a_model_that_needs_its_data_says_so(train, hubs):
    with pytest.raises(mdw.MDWError, match="training data"):
        model_bytes(train(hubs, model="counts"))


def test_a_forest_leaves_without_its_data_but_not_with_a_loop(train, tmp_path):
    rows = [f"{'C' * n}O,{n / 3}" for n in range(1, 21)]
    (tmp_path / "m.csv").write_text("\n".join(["smiles,logP", *rows]))
    run = train(mdw.load_dataset(tmp_path / "m.csv"), model="forest", folds=2)
    path, new = mdw.save_model(run, tmp_path / "m.safetensors"), ["CCCO", "CCCCCCCCCCCCCN"]
    assert_same_scores(mdw.predict(path, new), mdw.predict(run, new))
    circle = altered(path.read_bytes(), lambda card, arrays: arrays["fold-1/right"].fill(0))
    with pytest.raises(mdw.MDWError, match="not a model file"):
        read_model("m", circle)
