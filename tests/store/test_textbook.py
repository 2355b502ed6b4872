"""What MDW 0.2.0 stored, before normalisation was a setting, is still the method that it was."""

import json

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

import mdw
from mdw.config.settings import make_settings
from mdw.prediction.model_file import checksum, model_bytes
from mdw.reports.methods import model_sentences
from mdw.store.identity import format_2_identity
from mdw.store.naming import describe
from mdw.store.record import Record, run_id
from tests.support import spec


def as_then(settings):
    return {name: value for name, value in settings.items() if name not in ("norm", "residual")}


@pytest.mark.parametrize(
    ("model", "task", "published", "id_then"),
    [
        ("gcn", "graph", "none", "14ac5c100287"),
        ("sage", "graph", "none", "f49b4d8aca9f"),
        ("gat", "graph", "none", "eb64e953ddca"),
        ("gin", "graph", "batch", "5115f20f625f"),
        ("gcn-framed", "graph", "batch", "778b2022bf3b"),
        ("gcn", "node", "none", "56ea204edab5"),
        ("mdw-gcn", "link", "batch", "aecf96d0752a"),
    ],
)
def test_the_published_layer_keeps_its_id_and_each_switch_gives_another(
    hubs, model, task, published, id_then
):
    def id_of(**values):
        """As format 2 hashed it, which is how its runs are found."""
        data = hubs if task == "graph" else mdw.load_dataset("karate")
        engine = "torch" if model == "gat" or task != "graph" else "compiled"
        settings = spec(
            data, make_settings(model=model, task=task, engine=engine, **values)
        ).settings
        return run_id(data, settings, format_2_identity)

    assert id_of(norm=published) == id_then
    assert id_of() == id_of(norm="batch" if task == "graph" else published)
    assert len({id_of(norm=n, residual=r) for n in ("batch", "none") for r in (True, False)}) == 4


@pytest.mark.parametrize(("model", "norm"), [("gcn", "none"), ("gin", "batch"), ("size", "auto")])
def test_a_record_without_the_setting_is_the_published_layer(train, hubs, model, norm):
    run = train(hubs, model=model, norm=norm)
    fields = run.record.model_dump()
    then = Record.model_validate(fields | {"settings": as_then(fields["settings"])})
    assert then.settings == run.settings


def test_a_model_file_without_the_setting_predicts_as_it_did(train, mutag, tmp_path):
    run = train(mutag, model="gcn", norm="none")
    arrays = safetensors.numpy.load(model_bytes(run))
    del arrays["checksum"]
    card = json.loads(arrays["card"].tobytes())
    for fold in card["folds"]:
        fold["settings"] = as_then(fold["settings"])
    arrays["card"] = np.frombuffer(json.dumps(card).encode(), np.uint8)
    path = tmp_path / "model.safetensors"
    safetensors.numpy.save_file(arrays | {"checksum": checksum(arrays)}, path)
    pd.testing.assert_frame_equal(*(mdw.predict(m, mutag).filter(like="p(") for m in (path, run)))


def test_names_and_the_methods_paragraph_say_which_layer_it_was(train, hubs):
    textbook = train(hubs, model="gcn", norm="none")
    residual = train(hubs, model="gcn", residual=True)
    assert "no normalisation" in describe(textbook)
    assert describe(residual).endswith(", residual")
    assert "with no normalisation, trained" in model_sentences([textbook])[0]
    assert "batch normalisation and with residual connections" in model_sentences([residual])[0]
