from mdw.datasets.loading import is_listed, save_dataset
from tests.samples import with_numbers
from tests.support import wait_until


def test_a_dataset_is_searched_renamed_and_deleted(tab, hubs):
    save_dataset(with_numbers(hubs), "mine")
    tab.open("datasets?dataset=mine")
    box = tab.page.get_by_role("textbox", name="Find a graph")
    box.fill("17")
    box.press("Enter")
    tab.sees("Graph 17:")

    tab.press("Rename")
    for name, outcome in (("karate", "already a dataset called karate"), ("ours", "ours")):
        tab.page.get_by_role("textbox", name="New name").fill(name)
        tab.press("Save the name")
        tab.sees(outcome)
    assert tab.query["dataset"] == "ours"
    assert not is_listed("mine")

    tab.press("Delete")
    assert is_listed("ours")
    tab.press("Delete for good")
    wait_until(lambda: not is_listed("ours"))
    wait_until(lambda: tab.query["dataset"] != "ours")
