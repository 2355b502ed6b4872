"""The lists of runs, datasets and own code."""

import shutil

from mdw import load_dataset
from tests.classroom.files import write_molecules
from tests.support import ROOT
from tests.ui.reading import words


def test_long_lists_are_cut_but_every_run_can_be_reached(show, train, hubs, monkeypatch):
    monkeypatch.setattr("mdw.ui.components.run_list.ROWS", 2)
    monkeypatch.setattr("mdw.ui.components.run_picker.MAX_OFFERED", 2)
    oldest, *_ = [train(hubs, model=model) for model in ("size", "counts", "majority")]

    def listed(**query):
        return list(show("train", results="all", **query).dataframe[-1].value.Run)

    assert len(listed()) == 2
    assert listed(**{"runs-page": 2}) == listed(find="HUBS size") == [oldest.id]
    picker = show("predict", run=oldest.id).selectbox("widget-run")
    assert picker.value == oldest.id
    assert len(picker.options) == 3


def test_a_file_opened_by_its_path_stays_in_the_lists(show, train, tmp_path):
    path = write_molecules(tmp_path, "a, b")
    run = train(load_dataset(path), model="size")
    show("datasets", dataset=path)
    app = show("train", dataset="generated-hubs", results="all")
    assert any("a, b.csv" in label for label in app.selectbox("widget-dataset").options)
    assert run.id in list(app.dataframe[-1].value.Run)
    assert show("predict", dataset=path).selectbox("widget-run").value == run.id


def test_the_models_folder_is_offered_and_a_link_never_runs_a_file(show, home, tmp_path):
    (home / "models").mkdir(parents=True)
    shutil.copy(ROOT / "examples" / "my_ideas.py", home / "models")
    (home / "models" / "broken.py").write_text("1 / 0")
    (elsewhere := tmp_path / "other.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    named = dict.fromkeys(("similarity", "degree_weight"), f"{elsewhere}:f")
    app = show("train", dataset="generated-hubs", models=f"gin,{elsewhere}:f", **named)
    pickers = [app.selectbox(f"widget-{name}") for name in named]
    for picker in (app.multiselect("widget-models"), *pickers):
        assert any("(my_ideas.py)" in label for label in picker.options), picker.label
    assert "broken.py, line 1" in words(app)
    assert not (tmp_path / "ran").exists()


def test_a_mistake_in_the_settings_is_said_once(show):
    app = show("train", dataset="generated-hubs", models="sage-pool", engine="compiled")
    assert len(app.error) == 1
    assert "doesn't cover the model GraphSAGE" in words(app)
