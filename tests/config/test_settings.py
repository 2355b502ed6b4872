import pytest

from mdw import MDWError
from mdw.config.fields import About
from mdw.config.settings import ABOUT, make_settings
from mdw.engines.choice import engine_for


@pytest.mark.parametrize(
    ("grid", "spelled"),
    [
        ({"hidden": 32}, "hidden=32"),
        ({"hidden": "32"}, "hidden=32"),
        ({"layers": range(2, 4), "hidden": "64,32"}, "hidden=32,64 layers=2,3"),
        (["layers=3,2", "hidden=8"], "hidden=8 layers=2,3"),
        (None, ""),
    ],
)
def test_a_grid_from_python_gets_one_spelling(grid, spelled):
    assert make_settings(grid=grid).grid == spelled


@pytest.mark.parametrize("grid", [5, [32, 64], {"hidden": None}])
def test_what_is_no_grid_gets_a_sentence(grid):
    with pytest.raises(MDWError, match="grid can't be"):
        make_settings(grid=grid)


def test_a_setting_goes_to_torch_until_its_field_says_that_the_engine_covers_it(monkeypatch):
    assert engine_for(make_settings(dropout=0.1)) == "compiled"
    monkeypatch.setitem(ABOUT, "dropout", About(sweep=(0.1,)))
    assert engine_for(make_settings()) == "compiled"
    assert engine_for(make_settings(dropout=0.1)) == "torch"
    assert engine_for(make_settings(grid="dropout=0.1,0.5")) == "torch"
