"""What a reader hands to training: groups, repeats, and attributes that can be learned from."""

import numpy as np
import pytest

import mdw


@pytest.fixture
def inputs(real_data):
    return real_data.parent / "inputs"


def test_each_blank_group_is_a_group_of_its_own(inputs):
    path = inputs / "training/blank-groups.csv"
    cells = [line.split(",")[2] for line in path.read_text().splitlines()[1:]]
    groups = mdw.load_dataset(path, group="series").groups
    assert len(np.unique(groups)) == cells.count("") + len(set(cells) - {""})
