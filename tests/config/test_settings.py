import pytest

from mdw import MDWError
from mdw.config.settings import make_settings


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
