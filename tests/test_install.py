"""MDW installed outside the checkout. Its dependencies are borrowed from this environment."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.browser.driver import Server, Tab
from tests.support import ROOT, missing


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(params=["wheel", "git"], scope="module")
def installed(request, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp(request.param)
    source, target = tmp_path / "source", tmp_path / "site"
    clutter = shutil.ignore_patterns(".venv", ".git", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, source, ignore=clutter)
    for own in ("runs", "datasets"):
        shutil.rmtree(source / "data" / own, ignore_errors=True)
    if request.param == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", source)  # through the sdist
        (package,) = (source / "dist").glob("*.whl")
    else:
        if not shutil.which("git"):
            missing("git")
        for words in ("init", "add -A", "-c user.name=t -c user.email=t@example.org commit -m t"):
            call("git", *words.split(), cwd=source)
        package = f"git+{source.as_uri()}"
    flags = ("--no-deps", "--no-build-isolation", "--no-index", "--target", target)
    call(sys.executable, "-m", "pip", "install", *flags, package)
    shutil.rmtree(source)
    # -S leaves out the path file that points at the checkout.
    path = os.pathsep.join([str(target), sysconfig.get_path("purelib")])
    return (sys.executable, "-S", str(target / "bin" / "mdw")), {"PYTHONPATH": path}


def test_train_works_from_any_folder(installed, tmp_path):
    command, variables = installed
    env = {k: v for k, v in os.environ.items() if k not in ("MDW_HOME", "XDG_DATA_HOME")}
    env |= variables | {"HOME": str(tmp_path / "user")}
    printed = call(
        *command,
        "train",
        "generated-hubs",
        "--epochs=1",
        "--folds=1",
        "--json",
        cwd=tmp_path,
        env=env,
    )
    assert list((tmp_path / "user").glob(f"**/mdw/runs/{json.loads(printed)['run']}/fold-0.json"))


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_the_examples_run_from_the_wheel(installed, tmp_path, mutag):
    command, variables = installed
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = os.environ | variables
    words = "train MUTAG --model examples/my_ideas.py:ContrastConv --folds 2 --epochs 2 --workers 2"
    assert "ContrastConv" in call(*command, *words.split(), cwd=tmp_path, env=env)

    notebook = nbformat.read(tmp_path / "examples" / "my_ideas.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("print(mdw.__file__)"))
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path / "examples", env=env)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    site = variables["PYTHONPATH"].split(os.pathsep)[0]
    assert outputs[-1]["text"].startswith(site)
    assert (Path(site) / "mdw" / "py.typed").exists()
    assert any("MeanContrast" in data.get("text/html", "") for data in shown)
    assert any("image/svg+xml" in data for data in shown)


def test_the_app_works_from_any_folder(browser, installed, home):
    command, variables = installed
    with Server(home, command=command, env=os.environ | variables) as server:
        tab = Tab(browser, server)
        tab.open("datasets?dataset=generated-hubs")
        assert len(tab.nodes()) > 10
        tab.check_clean()
        tab.context.close()
