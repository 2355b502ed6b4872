from mdw import load_dataset
from mdw.prediction.model_file import model_bytes
from mdw.ui.view import page_file
from tests.support import write_tu
from tests.ui.reading import press, words


def test_a_run_that_cannot_predict_gives_way_but_a_deleted_one_does_not(show, train, hubs):
    run, network = train(hubs), train(load_dataset("karate"), task="node")
    assert show("predict", dataset=hubs.name, run=network.id).selectbox[0].value == run.id
    app = show("predict", dataset=hubs.name, run="0123456789ab")
    assert app.selectbox[0].value == "none"
    assert "may have been deleted" in words(app)


def test_a_long_paste_is_used_or_refused_and_old_scores_never_stay(show, train, mutag):
    app = show("predict", dataset="MUTAG", run=train(mutag).id)
    assert app.dataframe[0].value.name.tolist() == ["nitrobenzene", "caffeine"]
    app.text_area[0].set_value(f"CCO {'x' * 600}\n" * 10).run()
    assert len(app.dataframe[0].value) == 10
    assert "10 of 10 rows are unfamiliar" in words(app)
    app.text_area[0].set_value("CCO\n" * 30_000).run()
    assert not app.dataframe
    assert "up to 100,000 characters" in words(app)


def test_unnamed_codes_are_scored_only_once_the_user_vouches_for_them(show, train, mutag, tmp_path):
    def upload(**changes):
        files = write_tu(tmp_path, node_attributes=None, **changes).glob("TOY_*")
        return (
            app.main.file_uploader[-1]
            .set_value([(file.name, file.read_bytes(), "text/plain") for file in files])
            .run()
        )

    run = train(mutag, edge_types=False)
    app = show("predict", dataset="MUTAG", run=run.id, input="file")
    assert upload().warning
    assert not app.dataframe
    assert len(app.checkbox[0].check().run().dataframe[0].value) == 3
    assert not upload(node_labels="1\n1\n0\n2\n2\n1\n").checkbox[0].value
    assert not app.dataframe


def test_no_run_stands_in_for_a_model_file_that_a_reload_has_lost(show, train, mutag):
    file = "theirs.safetensors", model_bytes(train(mutag, model="gin")), "application/octet-stream"
    app = show("predict", dataset="MUTAG", run=train(mutag, model="gcn").id)
    assert "GIN, the mean of" in words(app.file_uploader[0].set_value(file).run())
    reloaded = show("predict", **{"model-file": app.session_state["view"].url["model-file"]})
    assert not reloaded.dataframe
    assert "Open it again" in words(reloaded)
    assert "GCN, the mean of" in words(press(app, "Close"))


def go(app, page):
    app.query_params.clear()
    return app.switch_page(str(page_file(page))).run()


def test_predict_opens_on_the_best_run_and_inspect_still_on_a_network(show, train, mutag):
    weak, best = train(mutag, epochs=1, learning_rate=1e-5), train(mutag, model="counts")
    train(mutag, model="wl", seed=1)  # on other folds
    app = show("predict", dataset="MUTAG")
    assert app.selectbox("widget-run").value == best.id
    assert "Nearest training graphs" in [tab.label for tab in app.tabs]
    assert "spread" not in app.dataframe[0].value
    assert go(app, "inspect").selectbox("widget-run").value == weak.id
    go(app, "predict").selectbox("widget-run").set_value(weak.id).run()
    assert "beats this run" in words(app)
    assert press(app, "Use Counts").selectbox("widget-run").value == best.id
    assert "beats this run" not in words(app)


def test_a_comparison_leads_to_predict_with_its_winner(show, train, mutag):
    runs = [train(mutag, model=model) for model in ("gcn", "majority", "size", "counts")]
    best = max(runs, key=lambda run: run.score)
    app = show("compare", datasets="MUTAG", models="gcn", layers=2, epochs=3, folds=3)
    press(app, f"Predict with {best.settings.spec.label}")
    assert app.session_state["view"].values["run"] == best.id
