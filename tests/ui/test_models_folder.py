"""Own code in the pickers, while its files are edited."""

import pytest

from mdw import MDWError
from mdw.comparison.comparison import compare_runs
from mdw.config.settings import make_settings
from mdw.custom.references import offers
from mdw.store.naming import short_names
from mdw.store.runs import list_runs
from tests.support import ROOT, create_run, with_own_code
from tests.ui.reading import press, words

IDEAS = (ROOT / "examples" / "my_ideas.py").read_text("utf-8")


@pytest.fixture
def write(home):
    """Put a file in the models folder. Gives its references, by setting."""
    (home / "models").mkdir(parents=True)

    def write(name, text):
        (home / "models" / name).write_text(text, "utf-8")
        return {offer.setting: offer.reference for offer in offers()[0] if offer.file == name}

    return write


def test_the_selection_follows_an_edit_to_its_own_file(show, hubs, write):
    write("a.py", IDEAS + "# another file with the same names")
    old = write("b.py", IDEAS)
    app = show("compare", dataset=hubs.name, **old, models=f"gin,{old['model']}")
    new = write("b.py", IDEAS.replace("tanh", "sigmoid"))
    assert app.run().multiselect("widget-models").value == ["gin", new["model"]]
    assert app.selectbox("widget-degree_weight").value == new["degree_weight"]
    assert "b.py has been edited" in words(app)


def test_a_chosen_layer_whose_file_breaks_is_refused_until_it_is_mended(show, hubs, write):
    app = show("compare", dataset=hubs.name, models=f"gin,{write('a.py', IDEAS)['model']}")
    write("a.py", IDEAS + "(")
    assert "no longer has this ContrastConv" in words(press(app.run(), "Compare"))
    assert not list_runs()
    mended = write("a.py", IDEAS + "()")
    assert app.run().multiselect("widget-models").value == ["gin", mended["model"]]


@pytest.mark.parametrize("page", ["compare", "train"])
def test_a_wrong_constructor_is_named_and_a_helper_is_not(show, hubs, write, page):
    wrong = IDEAS.replace("out_channels: int)", "out_channels: int, heads: int)")
    write("a.py", wrong + "class Scale(nn.Module):\n    def forward(self, x): return x")
    said = words(show(page, dataset=hubs.name))
    assert "ContrastConv is a layer, so it is made as Class(in_channels, out_channels)" in said
    assert "Scale" not in said


@pytest.mark.parametrize("setting", ["model", "degree_weight"])
def test_code_of_one_name_is_told_apart_by_its_file(hubs, write, setting):
    codes = [write(name, f"{IDEAS}# {name}")[setting] for name in ("a.py", "b.py")]
    runs = [create_run(hubs, make_settings(**{setting: code})) for code in codes]
    for names in (short_names(runs), [e.name for e in compare_runs(runs).entries.values()]):
        assert [name.split()[-1] for name in names] == ["(a.py)", "(b.py)"]


def test_a_name_that_two_files_have_is_refused(write):
    for name in ("a.py", "b.py"):
        write(name, f"{IDEAS}# {name}")
    with pytest.raises(MDWError, match=r"a\.py:ContrastConv or b\.py:ContrastConv"):
        with_own_code({"model": "ContrastConv"})
