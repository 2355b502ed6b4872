"""The tour's page, without a browser."""

import json
import subprocess
import sys

from tests.support import ROOT
from tests.ui.reading import press, words


def opened_on(app):
    sent = (json.loads(each.proto.json) for each in app.get("bidi_component") if each.proto.json)
    return next(data["step"] for data in sent if "steps" in data)


def test_a_link_opens_its_step_and_a_wrong_one_is_set_aside(show):
    assert opened_on(show("learn", tour="fusion")) == "fusion"
    assert opened_on(show("learn", lesson="smoothing", step="cora")) == "fall"
    app = show("learn", tour="fusoin")
    assert opened_on(app) == "graph"
    assert "The tour has no step “fusoin”" in words(app)


def test_a_side_trip_leads_back_to_its_step(show):
    app = press(show("learn", tour="sum"), "Side trips")
    assert "Which kernel" in words(app)
    assert set(app.query_params) == {"tour", "lesson"}
    assert opened_on(press(app, "Back to the tour")) == "sum"


def test_the_tour_loads_no_torch():
    code = (
        "import sys; from tests.ui.test_tour import opened_on;"
        "from streamlit.testing.v1 import AppTest;"
        "app = AppTest.from_file('tests/ui/entry.py', default_timeout=90);"
        "app.session_state['test-page'] = 'learn';"
        "print(opened_on(app.run()), {'numba', 'torch', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"graph set()"
