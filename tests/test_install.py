"""MDW installed outside the checkout. Its dependencies are borrowed from this environment."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.browser.driver import Server, Tab
from tests.support import ROOT, missing


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    source, target = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", "*cache*"))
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


def test_the_app_works_from_any_folder(browser, installed, home):
    command, variables = installed
    with Server(home, command=command, env=os.environ | variables) as server:
        tab = Tab(browser, server)
        tab.open("datasets?dataset=generated-hubs")
        assert len(tab.nodes()) > 10
        tab.check_clean()
        tab.context.close()
