import shutil
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler

import pytest

from mdw import MDWError, load_dataset
from mdw.datasets import download, loading
from mdw.datasets.loading import save_dataset
from mdw.datasets.managing import delete_dataset, listing, rename_dataset
from tests.support import serving, write_tu


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(download, "WAITS", (0, 0))


def test_the_download_address_is_pygs():
    from torch_geometric.datasets import TUDataset

    assert TUDataset.url == download.TU_URL


def test_a_name_is_downloaded_once_with_progress(real_data, home, monkeypatch):
    seen, size = [], (real_data / "tu" / "PROTEINS.zip").stat().st_size
    with serving(partial(SimpleHTTPRequestHandler, directory=real_data / "tu"), monkeypatch):
        data = load_dataset("proteins", progress=lambda *counts: seen.append(counts))
        assert len(load_dataset("Letter-high")) == 2250
        with pytest.raises(MDWError, match="no file, folder or TU dataset called NOPE"):
            load_dataset("NOPE")
    assert (data.name, data.shown_classes[0]) == ("PROTEINS", "enzyme")
    assert len(seen) > 3
    assert seen == sorted(seen)
    assert seen[-1] == (size, size)
    assert len(load_dataset("PROTEINS")) == 1113
    assert {p.name for p in (home / "datasets").iterdir()} == {"PROTEINS.zip", "Letter-high.zip"}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("cut off", "broke off"), ("login page", "unusable"), ("stalls", "timed out")],
)
def test_a_bad_download_leaves_nothing_and_names_its_cause(home, monkeypatch, fault, cause):
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", "6" if fault == "login page" else "9999")
            self.end_headers()
            self.wfile.write(b"<html>")
            if fault == "stalls":
                finished.wait(30)

    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.3)
    with serving(Handler, monkeypatch), pytest.raises(MDWError, match=f"{cause}.*put it in {home}"):
        load_dataset("NCI1")
    finished.set()
    assert list((home / "datasets").iterdir()) == []


def test_offline_the_message_says_where_to_put_the_zip(home):
    with pytest.raises(MDWError, match=f"no connection.*NCI1.zip .* put it in {home / 'datasets'}"):
        load_dataset("NCI1")


def answering(statuses, folder, asked):
    """A server that gives these errors first, and then the folder's files."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(statuses.pop(0)) if statuses else super().do_GET()

    return partial(Handler, directory=folder)


@pytest.mark.parametrize(("status", "attempts"), [(403, 1), (503, 3)])
def test_a_refusal_is_named_and_only_a_passing_one_retried(tmp_path, monkeypatch, status, attempts):
    asked = []
    refusal = pytest.raises(download.DownloadError, match=f"answered {status}")
    with serving(answering([status] * 9, tmp_path, asked), monkeypatch), refusal as caught:
        load_dataset("NCI1")
    assert (caught.value.status, len(asked)) == (status, attempts)


def test_several_downloads_outlast_a_passing_failure_and_a_missing_set(tmp_path, monkeypatch):
    for name in ("BZR", "Tox21_AhR_training"):
        shutil.make_archive(tmp_path / name, "zip", write_tu(tmp_path / "toy"))
    with serving(answering([503, 502], tmp_path, []), monkeypatch):
        failures = download.download_several(["BZR", "COX2", "Tox21_AHR"])
    assert [failure.status for failure in failures] == [404]
    assert {"BZR", "COX2", "Tox21_AHR"} & set(loading.available()) == {"BZR", "Tox21_AHR"}


def test_importing_a_published_zip_makes_it_that_dataset(real_data, hubs):
    with pytest.raises(MDWError, match="PTC_MR in the catalogue"):
        save_dataset(hubs, "ptc_mr")
    for _ in range(2):
        save_dataset(load_dataset(real_data / "tu" / "PTC_MR.zip"), "PTC_MR")
    data = load_dataset("PTC_MR", download=False)
    assert data.shown_classes[1] == "carcinogenic"
    assert data.benchmark["edge_types"] is False


def test_only_the_very_same_data_may_be_imported_twice(tmp_path):
    data = load_dataset(write_tu(tmp_path / "toy"))
    assert save_dataset(data, "mine").name == save_dataset(data, "MINE").name == "mine"
    with pytest.raises(MDWError, match="already a dataset called mine"):
        save_dataset(data.with_names(graphs=["a", "b", "c"]), "mine")
    assert [row["name"] for row in listing() if row["path"]] == ["mine"]


@pytest.mark.parametrize("form", ["import", "folder", "zip"])
def test_rename_and_delete(home, tmp_path, form):
    folder = write_tu(home / "datasets" / "old" if form == "folder" else tmp_path / "toy")
    data = load_dataset(folder)
    save_dataset(data, "other")
    if form == "import":
        save_dataset(data, "old")
    if form == "zip":
        shutil.make_archive(home / "datasets" / "old", "zip", folder)
    for name in ("Other", "karate", "NCI1", " "):
        with pytest.raises(MDWError, match=r"already a dataset|Give a name"):
            rename_dataset("old", name)
    rename_dataset("old", "OLD")
    new = rename_dataset("OLD", "../v1.2 µ")
    assert (load_dataset(new).name, load_dataset(new).fingerprint) == (new, data.fingerprint)
    assert not loading.is_listed("old")
    delete_dataset(new)
    assert {path.name for path in (home / "datasets").iterdir()} <= {"other.safetensors", ".lock"}


def test_nothing_outside_the_datasets_folder_is_deleted(home, tmp_path, monkeypatch):
    outside = write_tu(tmp_path / "outside")
    monkeypatch.setattr(loading, "shipped_mutag", lambda: outside)
    (write_tu(home / "datasets" / "holder") / "inner").symlink_to(outside)
    (home / "datasets" / "link").symlink_to(outside)
    for name in ("MUTAG", "karate", str(outside), "../../outside", "..", ""):
        with pytest.raises(MDWError, match=r"comes with MDW|no dataset called"):
            delete_dataset(name)
    delete_dataset("link")
    delete_dataset("holder")
    assert len(load_dataset(outside)) == 3
    assert not any(row["path"] for row in listing())


def test_dropped_folders_and_zips_are_listed_apart(home, tmp_path):
    write_tu(home / "datasets" / "mine")
    shutil.make_archive(
        home / "datasets" / "mine", "zip", write_tu(tmp_path / "t", graph_labels="a\nb\nb")
    )
    assert {"mine", "mine.zip"} <= set(loading.available())
    assert load_dataset("mine").classes == ["-1", "1"]
    assert load_dataset("mine.zip").classes == ["a", "b"]


def test_other_data_called_mutag_does_not_get_mutags_names(tmp_path):
    data = load_dataset(write_tu(tmp_path, "MUTAG"))
    assert (data.origin.credit, data.shown_classes) == ("", ["class -1", "class 1"])


def test_grakels_mutag_is_the_published_one(mutag, real_data):
    assert mutag.fingerprint == load_dataset(real_data / "tu" / "MUTAG.zip").fingerprint


def test_without_mutag_the_first_dataset_is_the_generated_one_and_nothing_stands_in(monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    assert loading.first_dataset() == "generated-hubs"
    with pytest.raises(MDWError, match="MUTAG is not on this machine"):
        load_dataset("MUTAG", download=False)


def test_generated_sets_are_seeded_and_say_what_they_are(hubs):
    assert hubs.fingerprint == load_dataset("generated-hubs").fingerprint
    assert hubs.degrees.max() > 15
    assert "Generated" in hubs.origin.description
    assert "Generated" in load_dataset("generated-sums").origin.description


def test_limits_refuse_before_reading(tmp_path, monkeypatch):
    archive = shutil.make_archive(tmp_path / "toy", "zip", write_tu(tmp_path / "t"))
    monkeypatch.setattr("mdw.datasets.assembly.MAX_NODES", 5)
    with pytest.raises(MDWError, match="6 nodes; the limit is 5"):
        load_dataset(archive)
    monkeypatch.setattr("mdw.datasets.readers.files.MAX_UNPACKED_BYTES", 50)
    monkeypatch.setattr("zipfile.ZipFile.open", lambda *_: pytest.fail("it was read"))
    with pytest.raises(MDWError, match="the limit is"):
        load_dataset(archive)


def test_a_download_past_the_limit_is_told_the_limit(tmp_path, monkeypatch):
    (tmp_path / "NCI1.zip").write_bytes(bytes(3_000_000))
    monkeypatch.setattr(download, "MAX_UNPACKED_BYTES", 2_000_000)
    refusal = pytest.raises(MDWError, match="limit of 2 MB")
    with serving(answering([], tmp_path, []), monkeypatch), refusal:
        load_dataset("NCI1")


def test_one_tu_file_brings_its_own_set_and_not_one_with_a_longer_name(tmp_path):
    write_tu(write_tu(tmp_path), "TOY_full", graph_labels="7\n8\n7\n")
    assert load_dataset(tmp_path / "TOY_A.txt").classes == ["-1", "1"]
    assert load_dataset(tmp_path / "TOY_full_A.txt").classes == ["7", "8"]


def test_a_citation_network_refuses_a_choice_that_it_would_ignore(real_data):
    with pytest.raises(MDWError, match="target was given, but doesn't apply to Cora"):
        load_dataset(real_data / "planetoid" / "Cora", target="year")
