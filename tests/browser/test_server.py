"""The server where its users put it: restarted, behind a proxy, and across a network."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from mdw.store.runs import list_runs
from tests.browser.driver import QUIET, Server, Tab, chromium_path, free_port, is_listening
from tests.support import missing, wait_until


def folds_done():
    return sum(len(run.finished()) for run in list_runs())


@contextmanager
def restarted(tab):
    with Server(tab.server.home, port=tab.server.port) as tab.server:
        expect(tab.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED"
        )
        yield  # at once, before the server has drawn the page again


def test_a_restart_loses_no_sweep_no_click_and_no_change(browser, home):
    with Server(home) as server:
        tab = Tab(browser, server)
        tab.open(
            "depth?dataset=generated-hubs&models=gin&depths=1,2&epochs=40&folds=60&engine=torch"
            "&why=False"
        )
        tab.button("Run the sweep").click()
        tab.button("Cancel").click()
        tab.sees("Training was cancelled")
    before = folds_done()
    with restarted(tab):
        tab.button("Resume").click()
        wait_until(lambda: folds_done() > before)
        tab.button("Cancel").click()
        tab.sees("Training was cancelled")
    with restarted(tab):
        tab.page.get_by_label("Epochs", exact=True).click()
        tab.type("Epochs", 7)
        tab.page.keyboard.press("Enter")
        wait_until(lambda: tab.query["epochs"] == "7")
        expect(tab.page.get_by_label("Epochs", exact=True)).to_have_value("7")
        tab.context.close()

        other = Tab(browser, tab.server)
        for page in ("depth", "compare"):
            other.open(page)
            other.sees("Your sweep of GIN on generated-hubs is unfinished")
        other.button("Resume").click()
        other.sees("folds done")
        assert other.query["depths"] == "1,2"
        assert all(run.active for run in list_runs())
        other.check_clean()
        other.context.close()


NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port};
        location /user/ada/mdw/ {{
            proxy_pass {upstream};
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            {more}
        }}
    }}
}}
"""


@contextmanager
def proxy(folder, upstream, more=""):
    """nginx on loopback. Browsers take any name under .localhost to be loopback too."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        missing("nginx")
    port = free_port()
    (folder / "nginx.conf").write_text(NGINX.format(port=port, upstream=upstream, more=more))
    with subprocess.Popen([nginx, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield f"http://hub.localhost:{port}/user/ada/mdw/"
        finally:
            process.terminate()


def test_a_classroom_behind_a_proxy_that_strips_its_prefix(browser, home, tmp_path):
    flags = ("--classroom", "--address", "127.0.0.1", "--allow-host", "hub.localhost")
    with Server(home, *flags) as server, proxy(tmp_path, f"{server.url}/") as root:
        teacher, code = server.codes()
        tab = Tab(browser, server)
        tab.open(f"{root}datasets?dataset=generated-hubs&code={teacher}")
        assert tab.page.url == f"{root}datasets?dataset=generated-hubs"
        assert tab.nodes()
        assert {cookie["path"] for cookie in tab.context.cookies() if "mdw" in cookie["name"]} == {
            "/user/ada/mdw"
        }
        tab.press("Link for the class")
        tab.sees(f"{root}datasets?dataset=generated-hubs&code={code}")
        tab.check_clean("hub.localhost")
        tab.context.close()


def test_behind_a_proxy_that_passes_its_prefix_on(browser, home, tmp_path):
    flags = ("--base-path", "/user/ada/mdw/", "--allow-host", "hub.localhost")
    keep_host = "proxy_set_header Host $http_host;"
    with Server(home, *flags) as server, proxy(tmp_path, server.url, keep_host) as root:
        stranger = requests.get(f"{server.url}/user/ada/mdw/", headers={"Host": "lab.localhost"})
        assert stranger.status_code == 403
        assert "--allow-host lab.localhost" in stranger.text

        tab = Tab(browser, server)
        tab.open(f"{root}?dataset=generated-hubs&models=gin&epochs=2000&engine=torch")
        assert tab.nodes()
        tab.go("Train")
        tab.button("Train").click()
        tab.page.wait_for_selector("[class*=-live] .js-plotly-plot")
        assert tab.page.url.startswith(f"{root}train?")
        assert not [url for url in tab.requests if url.startswith("http") and root not in url]
        tab.check_clean("hub.localhost")
        tab.context.close()


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True, capture_output=True, text=True)


@pytest.fixture
def two_machines():
    """Two new network namespaces, joined to each other by a cable and to nothing else."""
    names, made = [f"mdw-{role}-{os.getpid()}" for role in ("teacher", "student")], []
    try:
        try:
            for name in names:
                ip("netns", "add", name)
                made.append(name)
            cable = ("wire", "type", "veth", "peer", "name", "wire", "netns", names[1])
            ip("-n", names[0], "link", "add", *cable)
        except (OSError, subprocess.CalledProcessError) as error:
            reason = getattr(error, "stderr", "") or error
            pytest.skip(f"network namespaces can't be made here: {reason}")
        for number, name in enumerate(names, 1):
            ip("-n", name, "address", "add", f"192.0.2.{number}/24", "dev", "wire")
            for device in ("lo", "wire"):
                ip("-n", name, "link", "set", device, "up")
        yield [("ip", "netns", "exec", name) for name in names]
    finally:
        for name in made:
            ip("netns", "delete", name)


class FarServer(Server):
    def listening(self):
        assert self.process.poll() is None, self.log.read_text()
        sockets = Path(f"/proc/{self.process.pid}/net/tcp").read_text()  # of its own namespace
        return f":{self.port:04X} " in sockets


def test_a_student_joins_and_trains_from_another_machine(two_machines, browser, home, tmp_path):
    lectern, desk = two_machines
    laptop = tmp_path / "chromium"
    laptop.write_text(f'#!/bin/sh\nexec {" ".join(desk)} "{chromium_path()}" "$@"\n')
    laptop.chmod(0o755)
    with (
        FarServer(home, "--classroom", command=(*lectern, sys.executable, "-m", "mdw")) as server,
        browser.browser_type.launch(executable_path=laptop, args=QUIET) as far_browser,
    ):
        root, code = f"http://192.0.2.1:{server.port}/", server.codes()[1]
        assert f"Students: {root}?code={code}" in server.log.read_text()
        assert Tab(far_browser, server).page.goto(root).status == 403
        tab = Tab(far_browser, server)
        tab.open(f"{root}?code={code}&dataset=generated-hubs&models=size&folds=2")
        assert tab.nodes()
        tab.go("Train")
        tab.press("Train")
        tab.sees("Accuracy on generated-hubs: ")
        assert {run.settings.seed for run in list_runs()} == {10}
        tab.check_clean("192.0.2.1")
