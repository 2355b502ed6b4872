"""The list of runs is quick the second time, and says what a first look at the folders would."""

import shutil

import pytest

from mdw.config.settings import make_settings
from mdw.home import runs_folder
from mdw.store import index
from mdw.store.listing import listed_cells
from mdw.store.run import Run
from mdw.store.runs import delete_run, list_lines, list_runs
from tests.support import create_run


def afresh():
    return [listed_cells(run) for run in list_runs()]


@pytest.fixture
def listed(train, hubs):
    runs = [train(hubs, seed=seed) for seed in range(2)]
    list_lines(listed_cells)
    return runs


def test_a_second_list_opens_no_done_run(listed, monkeypatch):
    expected = afresh()
    monkeypatch.setattr(Run, "__init__", lambda *_: pytest.fail("it was opened"))
    assert list_lines(listed_cells) == expected
    assert list_lines(listed_cells, last=1) == expected[:1]


def test_it_notices_each_file_altered_in_place_and_put_back(listed):
    whole = afresh()
    for path in sorted(set(listed[0].folder.iterdir()) - {listed[0].folder / "summary.json"}):
        content = path.read_bytes()
        path.write_bytes(content[:-1] + b"?")
        assert list_lines(listed_cells) == afresh() != whole, path.name
        path.write_bytes(content)
        assert list_lines(listed_cells) == whole


def swap(a, b):
    a.rename(aside := a.with_name("aside"))
    b.rename(a)
    aside.rename(b)


BY_HAND = {
    "deleted": lambda a, b: shutil.rmtree(a),
    "renamed": lambda a, b: a.rename(a.with_name("mine")),
    "copied": lambda a, b: shutil.copytree(a, a.with_name("copy")),
    "swapped": swap,
    "a fold deleted": lambda a, b: (a / "fold-2.json").unlink(),
}


@pytest.mark.parametrize("change", BY_HAND)
def test_it_follows_changes_by_hand(listed, change):
    before = afresh()
    BY_HAND[change](*(run.folder for run in listed))
    assert list_lines(listed_cells) == afresh() != before


def test_it_follows_a_run_from_its_start_to_its_end(listed, train, hubs):
    def newest():
        return list_lines(listed_cells, last=1)[0][3]

    run = create_run(hubs, make_settings(**listed[0].settings.model_dump() | {"seed": 9}))
    assert newest() == "interrupted"
    run.cancel()
    assert newest() == "cancelled"
    train(hubs, seed=9)
    assert newest() == "done"


def test_a_damaged_index_is_made_anew(listed):
    (path,) = (runs_folder() / index.FOLDER).iterdir()
    path.write_bytes(path.read_bytes().replace(b"done", b"gone"))
    assert list_lines(listed_cells) == afresh()


def test_another_version_of_mdw_words_the_lines_itself(listed, monkeypatch):
    monkeypatch.setattr("mdw.store.listing.describe", lambda run: "new words")
    monkeypatch.setattr(index, "code_stamp", lambda: 1)
    assert list_lines(listed_cells)[0][2] == "new words"


def test_a_deleted_run_leaves_the_index(listed):
    delete_run(listed[0])
    (path,) = (runs_folder() / index.FOLDER).iterdir()
    assert [run.id in path.read_text() for run in listed] == [False, True]
