"""Each lesson's claim, checked on the figures and drawings that the page is given."""

import sys

import numpy as np
import pytest
from plotly.colors import sample_colorscale

from mdw.classroom import votes
from mdw.classroom.room import TEACHER, open_classroom
from mdw.classroom.rules import Person
from mdw.datasets.karate import karate
from mdw.figures.lessons import number_grid
from mdw.teaching.questions import QUESTIONS
from mdw.ui.learn import aggregation, convolution, depth
from mdw.ui.learn.side_trips import LESSONS
from tests.ui.reading import press, words


@pytest.fixture
def drawn(monkeypatch):
    """The last figure or drawing under each key."""
    found = {}
    for module in (aggregation, convolution, depth):
        for name in ("chart", "show_graph"):
            monkeypatch.setattr(
                module, name, lambda shown, key, *_, **__: found.update({key: shown})
            )
    return found


@pytest.fixture
def learn(show):
    return lambda lesson, **query: show(
        "learn", lesson=lesson, **{key.replace("_", "-"): value for key, value in query.items()}
    )


def colours(drawing):
    return [node["color"]["background"] for node in drawing.network.nodes]


def answer(lesson):
    return QUESTIONS[lesson].options[QUESTIONS[lesson].right]


def test_one_kernel_cannot_be_copied_and_both_results_share_a_scale(learn, drawn):
    for kernel in QUESTIONS["images"].options:
        assert ("**differ**" in words(learn("images", kernel=kernel))) == (
            kernel == answer("images")
        )
        cells, legend = drawn["convolved"].data[0], drawn["pixels"].legend
        assert (cells.zmin, cells.zmax) == (float(legend["low"]), float(legend["high"]))
        assert cells.zmin <= cells.z.min()
        assert cells.zmax == np.abs(cells.z).max()


def luminance(rgb):
    """As WCAG defines it."""
    rgb = np.array(rgb)
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("low", [0, -1])
def test_a_cells_number_stands_out_on_every_colour_of_the_scale(low):
    values = np.linspace(low, 1, 48).reshape(6, 8)
    cells, numbers = number_grid(values, "").data
    assert list(map(float, numbers.text)) == pytest.approx(values[numbers.y, numbers.x], abs=0.005)
    scale = list(map(list, cells.colorscale))
    grounds = sample_colorscale(scale, np.linspace(0, 1, 48), colortype="tuple")
    inks = np.array([list(bytes.fromhex(ink[1:])) for ink in numbers.textfont.color]) / 255
    dark, light = np.sort([luminance(grounds), luminance(inks)], axis=0) + 0.05
    assert (light / dark).min() > 3  # WCAG's least for large bold text


def test_the_formula_is_typeset_and_a_new_neighbour_shrinks_the_weight(learn, drawn):
    app = learn("gcn", step="Normalised")
    assert r"\tilde D^{-1/2}" in app.latex[0].value
    assert drawn["matrix"].data[0].z[1, 0] == pytest.approx((2 * 4) ** -0.5)
    learn("gcn", step="Normalised", edges="0-1,1-2,1-3,2-3,3-4,1-4")
    assert drawn["matrix"].data[0].z[1, 0] == pytest.approx((2 * 5) ** -0.5)
    learn("gcn", step="A", edges="none")
    assert not drawn["matrix"].data[0].z.any()


@pytest.mark.parametrize(
    ("pair", "rounds", "differ"),
    [
        ("Path and star", 0, False),
        ("Path and star", 1, True),
        ("Hexagon and two triangles", 3, False),
    ],
)
def test_the_colours_the_sentence_and_the_cards_agree(learn, drawn, pair, rounds, differ):
    app = learn("wl", pair=pair, rounds=rounds)
    assert (sorted(colours(drawn["pair-0"])) != sorted(colours(drawn["pair-1"]))) == differ
    assert ("WL tells them apart" in words(app)) == differ
    assert [card.value == "tells apart" for card in app.metric] == [differ, False, False]


def test_node_0_hears_the_hub_loudest_and_every_head_has_a_row(learn, drawn):
    learn("attention")
    assert "node 0" not in drawn["listening"].layout.title.text
    learn("attention", listener=0, shown_heads=4)
    bars = drawn["listening"].data
    gin, mdw, *heads = np.array([bar.x for bar in bars]).T
    assert gin == pytest.approx([1 / 4] * 4)
    assert mdw == pytest.approx(np.array([4, 7, 3, 2]) / 16)
    assert np.sum(heads, axis=1) == pytest.approx([1] * 4)
    assert len({tuple(head.round(2)) for head in heads}) == 4
    assert [bar.marker.color for bar in bars] == colours(drawn["listener"])[:4]


def test_after_forty_rounds_a_nodes_colour_shows_its_degree(learn, drawn):
    learn("smoothing")
    assert "by-degree" not in drawn
    start, scale = drawn["values"].data[-1].y, drawn["club"].legend
    assert [float(scale[end]) for end in ("low", "high")] == pytest.approx(
        [min(start), max(start)], rel=0.01
    )
    learn("smoothing", rounds_of_averaging=40)
    degrees, dots = karate().degrees, drawn["by-degree"].data[1]
    assert list(dots.x) == list(degrees)
    assert drawn["club"].legend == scale
    ratios = dots.y / np.sqrt(1 + degrees)
    assert np.ptp(ratios) < 0.02 * ratios.mean()
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours(drawn["club"])])
    assert np.ptp(rgb[degrees == 2], axis=0).max() < 5
    assert np.abs(rgb[degrees.argmax()] - rgb[degrees.argmin()]).max() > 80


@pytest.mark.parametrize("layers", [1, 8, 16])
def test_neighbours_grow_alike_with_fusion_just_as_without(learn, drawn, layers):
    learn("fusion", fused_layers=layers)
    assert len(drawn["distance"].data) == 1
    learn("fusion", fused_layers=layers, fused=True)
    plain, fused = (line.y for line in drawn["distance"].data)
    assert len(plain) == 1 + layers
    assert fused == pytest.approx(plain, abs=1e-5)
    assert plain[-1] < plain[0] / (2 if layers == 1 else 20)
    cells = drawn["coefficients"].data[0]
    if layers > 1:
        assert (cells.zmin, cells.zmax) == (np.min(cells.z), np.max(cells.z))
    else:
        assert np.allclose(cells.z, 1)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_the_code_that_is_shown_is_code_that_runs(lesson, drawn, monkeypatch):
    monkeypatch.setattr("mdw.ui.view.number", lambda *_, **__: 1)  # one round, layer or head
    called = set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        lesson.experiment()
    finally:
        sys.setprofile(None)
    assert not [shown for shown in lesson.source if shown.__code__ not in called]


def test_alone_a_guess_is_answered_and_nothing_is_stored(learn, home):
    app = learn("wl").radio[0].set_value(0).run()
    assert answer("wl") in app.warning[0].value
    assert app.radio[0].set_value(2).run().success
    assert not (home / "classroom").exists()


def test_a_second_tab_cannot_change_a_students_guess(learn, monkeypatch):
    room = open_classroom()
    monkeypatch.setattr("mdw.ui.access.person", lambda: Person(1, room))
    first, second = learn("wl"), learn("wl")
    second.radio[0].set_value(2).run()
    press(first.radio[0].set_value(0).run(), "Vote")
    assert press(second, "Vote").radio[0].value == 0
    assert second.radio[0].disabled
    assert votes.tally(Person(TEACHER, room), "wl") == [1, 0, 0]


def test_passing_over_an_option_casts_no_vote_and_gives_no_answer(learn, monkeypatch):
    room = open_classroom()
    monkeypatch.setattr("mdw.ui.access.person", lambda: Person(1, room))
    app = learn("wl").radio[0].set_value(1).run()
    assert votes.tally(Person(TEACHER, room), "wl") == [0, 0, 0]
    assert QUESTIONS["wl"].because not in words(app)
    assert press(app.radio[0].set_value(2).run(), "Vote").success
    assert votes.tally(Person(TEACHER, room), "wl") == [0, 0, 1]


def test_no_lesson_opens_on_its_answer_for_the_teacher(learn, monkeypatch):
    room = open_classroom()
    monkeypatch.setattr("mdw.ui.access.person", lambda: Person(TEACHER, room))
    for name, question in QUESTIONS.items():
        app = learn(name)
        assert not app.radio
        assert not app.success
        assert not app.get("progress")
        app.segmented_control(f"stage-{name}").set_value("answer").run()
        assert question.because in app.success[0].value
