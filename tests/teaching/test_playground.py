"""The playground's frames are those of a real fold, and of the model's own forward pass."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from mdw.engines.loop import Judge
from mdw.engines.pytorch.fitted import load_network
from mdw.engines.results import History
from mdw.errors import MDWError
from mdw.figures.playground import Losses, animation, graph_views, loss_chart
from mdw.models.edges import degrees
from mdw.models.weighting import degree_weights
from mdw.tasks.defaults import for_data
from mdw.tasks.splits import Split, make_roles
from mdw.tasks.targets import target_of
from mdw.teaching.playground import sample as sampling
from mdw.teaching.playground.recorder import Recorder
from mdw.teaching.playground.recording import epochs, learner_on, record
from mdw.teaching.playground.sample import POWERS, sample_of, settings_for
from mdw.teaching.playground.wording import answer_names, question
from tests.samples import with_edges, with_numbers, with_yes_no
from tests.support import train_fold

KINDS = {
    "class": with_edges,
    "number": lambda dataset: with_numbers(dataset, columns=2, blanks=0.2),
    "yes/no": with_yes_no,
}


def models_by_epoch(sample, settings):
    learner = learner_on(sample, settings)
    problem = learner.problem
    for _ in epochs(learner, Judge(problem), History()):
        yield load_network(settings, problem.encoding, learner.weights(), problem.outputs)


@pytest.mark.parametrize("fusion", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_every_frame_is_the_torch_model_with_that_epochs_weights(hubs, kind, fusion):
    sample = sample_of(KINDS[kind](hubs))
    data, example, target = sample.dataset, np.array([sample.example]), target_of(sample.dataset)
    settings = settings_for(data, 3, 0.5, fusion).but(epochs=4, hidden=20)
    recording = record(sample, settings)
    graph = data.graph(sample.example)
    frames = animation(sample, settings, recording, list(range(graph.node_count)))

    models = list(models_by_epoch(sample, settings))
    assert len(models) == len(frames["labels"]) == 5
    assert sample.example in sample.split.test
    for epoch, model in enumerate(models):
        stack = next(model.passes(data, example))[1].stack
        nodes = stack.fusion if fusion else torch.ones(3, graph.node_count)
        np.testing.assert_allclose(frames["fusion"][epoch], nodes, rtol=6e-3, atol=1e-5)

        outputs = model.outputs(data, example)
        np.testing.assert_allclose(recording.outputs[epoch], outputs[0], rtol=1e-3, atol=1e-4)
        predicted = target.decode(outputs)[0]
        for bar in frames["bars"]:
            value = predicted[target.names.index(bar["name"])]
            said = float(bar["said"][epoch].rstrip("%")) / (1 if target.numeric else 100)
            assert said == pytest.approx(value, rel=6e-3, abs=6e-3)


def test_it_trains_exactly_the_first_of_ten_folds(mutag):
    settings = settings_for(mutag, 2, 1, True).but(epochs=6)
    ten = for_data(mutag, settings.but(folds=10))
    fold = train_fold(mutag, ten, Split.from_roles(make_roles(mutag, ten)[0]), 0)
    assert record(sample_of(mutag), settings).history == fold.scores.history


def test_a_large_dataset_is_sampled_within_its_fold_or_refused(hubs, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_GRAPHS", 60)
    whole = with_edges(hubs)
    sample = sample_of(whole)
    assert 60 <= len(sample.dataset) <= 63
    assert np.ptp(sample.dataset.class_counts) <= 3
    roles = make_roles(whole, settings_for(whole, 1, 1, True))[0]
    for role, part in enumerate(sample.split):
        assert set(roles[sample.numbers[part]]) == {role}
    for place, number in enumerate(sample.numbers):
        np.testing.assert_equal(sample.dataset.graph(place).arrays(), whole.graph(number).arrays())

    monkeypatch.setattr(sampling, "SECONDS", 1e-4)
    assert sample_of(replace(whole)) is None


def test_a_ghost_shares_the_axis_of_the_new_curves(hubs):
    now, ghost = Losses("", [1, 0.1], [10, 1]), Losses("2 layers", [100, 1], [1, 0.1])
    chart = loss_chart(sample_of(hubs), now, ghost)
    assert chart["curves"][0][0] == pytest.approx([1 / 3, 0], abs=1e-3)
    assert chart["ghosts"][0][0] == pytest.approx([1, 1 / 3], abs=1e-3)


@pytest.mark.parametrize("power", POWERS)
@pytest.mark.parametrize("weighted", [False, True])
def test_the_drawn_weights_are_the_models(hubs, power, weighted):
    data = with_edges(hubs, weights=weighted)
    settings, graph = settings_for(data, 2, power, True), data.graph(3)
    pyg = graph.to_pyg()[0]
    wanted = degree_weights(degrees(pyg.x, pyg.edge_index, pyg.get("edge_weight")), power).numpy()
    views = graph_views(graph, settings)
    shown, sizes = views["weights"], [node["size"] for node in views["drawing"]["nodes"]]
    np.testing.assert_allclose(shown["values"], wanted, rtol=6e-3)
    np.testing.assert_allclose(shown["widths"] / wanted, shown["widths"][0] / wanted[0], rtol=0.02)
    assert np.all(np.diff(np.array(sizes)[wanted.argsort()]) > -1e-4)
    for sentence, weight in zip(shown["sentences"], wanted):
        assert sentence.endswith(f" {weight:.3g} times." if power else "counts once.")


@pytest.mark.parametrize("seen", [True, False])
def test_bond_types_are_drawn_and_explained_only_if_the_model_sees_them(mutag, seen):
    views = graph_views(mutag.graph(0), settings_for(mutag, 1, 1, True).but(edge_types=seen))
    assert any(edge.get("strands") for edge in views["drawing"]["edges"]) == seen
    assert ("aromatic" in views["weights"]["key"]) == seen


def test_a_node_hears_from_those_within_as_many_steps_as_layers(hubs):
    graph = hubs.graph(3)
    said = graph_views(graph, settings_for(hubs, 1, 1, True))["depth"]["sentences"]
    for sentence, degree in zip(said, graph.degrees):
        assert f"hears from {degree} of {graph.node_count - 1} others" in sentence


def test_the_question_fits_the_target_and_no_namesake_borrows_one(mutag, hubs):
    assert question(mutag) == "Does this molecule damage DNA?"
    assert answer_names(mutag) == ["No (not mutagenic)", "Yes (mutagenic)"]
    namesake = replace(hubs, name="MUTAG").with_origin(credit="")
    assert question(namesake) == "Is this graph “clique” or “ring”?"
    assert question(with_numbers(hubs)) == "What is this graph's “target 1”?"
    assert question(with_yes_no(hubs)) == "What are this graph's 3 yes/no answers?"


def test_recordings_are_shared_bounded_and_survive_a_dead_process(hubs):
    recorder, sample = Recorder(kept=2), sample_of(hubs)
    one, two, three = (settings_for(hubs, k, 1, True).but(epochs=2) for k in (1, 2, 3))
    try:
        first = recorder.request(sample, one)
        assert recorder.request(sample_of(replace(hubs)), one) is first
        assert recorder.request(sample_of(replace(hubs, name="other")), one) is not first
        assert recorder.result(recorder.request(sample, two)).fusion.shape[:2] == (3, 2)
        assert len(recorder.futures) == 2
        assert recorder.request(sample, one) is not first

        doomed = recorder.request(sample, three.but(epochs=5000))
        for process in recorder.pool.executors[0]._processes.values():
            process.terminate()
        with pytest.raises(MDWError, match="stopped"):
            recorder.result(doomed)
        assert doomed not in recorder.futures.values()
        assert recorder.result(recorder.request(sample, three)).fusion.shape[:2] == (3, 3)
    finally:
        recorder.close()
