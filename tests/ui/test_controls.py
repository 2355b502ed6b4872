"""What a control shows is what is used, or the button refuses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from mdw.store.runs import list_runs
from mdw.ui import view
from tests.ui.reading import press, words


def small(script, **query):
    app = AppTest.from_string(script, default_timeout=60)
    app.query_params.update(query)
    assert not app.run().exception
    return app


@pytest.mark.parametrize(
    ("page", "button", "key", "value", "sentence"),
    [
        ("train", "Train", "layers", 100, "Layers can be from 1 to 64, not 100."),
        ("train", "Train", "dropout", 1.5, "Dropout can be from 0 to 0.95, not 1.5."),
        ("compare", "Compare", "repeats", 0, "Repeats can be from 1 to"),
    ],
)
def test_a_number_out_of_range_is_refused_typed_or_linked(show, page, button, key, value, sentence):
    typed = show(page, dataset="generated-hubs")
    typed.number_input(f"widget-{key}").set_value(value).run()
    for app in (typed, show(page, dataset="generated-hubs", **{key: value})):
        press(app, button)
        assert words(app).count(sentence) == 1
        assert not list_runs()
        assert app.number_input(f"widget-{key}").value == value


def test_without_a_button_the_box_goes_back_to_what_is_shown(show):
    app = show("datasets", dataset="generated-hubs", page=500)
    assert "not 500. It has been set aside." in words(app)
    assert app.number_input("widget-page").value == 1


def test_nonsense_in_a_link_is_named(show):
    app = show("train", dataset="generated-hubs", layers="many", models="gin,nothing")
    assert "not many" in words(app)
    assert "“nothing”" in words(app)
    assert app.number_input("widget-layers").value == 5


ROW = """
import streamlit as st
from mdw import load_dataset
from mdw.ui import view
from mdw.ui.components.settings import settings_row
view.enter("")
st.session_state["values"] = settings_row([], [{}], ["gin"])
"""


def test_only_what_applies_to_the_data_and_the_models_is_offered():
    app = small(ROW.format('load_dataset("generated-hubs")'), degree_power="0.5")
    values = app.session_state["values"]
    assert not {"heads", "edge_types", "descriptors", "embedding"} & set(values)
    assert values["degree_power"] == 0.5
    assert "scaffold" not in app.selectbox("widget-split").options
    assert "attributes" not in app.selectbox("widget-features").options
    assert "RMSE" not in app.selectbox("widget-metric").options
    app.number_input("widget-degree_power").set_value(None).run()
    assert app.session_state["values"].get("degree_power") is None


TEXT = """
import streamlit as st
from mdw.ui import view
from mdw.ui.components.widgets import mistakes_as_sentences
view.enter("")
with mistakes_as_sentences():
    st.caption(len(view.text("SMILES", "smiles", "CCO", 9000, st.text_area)))
view.publish()
"""


def test_a_long_paste_is_used_whole_or_refused():
    app = small(TEXT)
    assert words(app) == "3"
    assert words(app.text_area[0].set_value("C" * 6000).run()) == "6000"
    assert "smiles" not in app.query_params
    assert "9,001" in words(app.text_area[0].set_value("C" * 9001).run())
    assert len(app.text_area[0].value) == 9001


@given(st.lists(st.text("a,%2C5 ", min_size=1)))
def test_a_list_holds_any_names(names):
    view.put(things=names)
    assert view.get_list("things") == names
