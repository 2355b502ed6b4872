import re

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mdw.runs.store import list_runs
from tests.browser.driver import Server, Tab
from tests.support import wait_until, write_tu

FLAGS = ("--classroom", "--address", "127.0.0.1")


def codes(server):
    return re.findall(r"code=(\w+)", server.log.read_text())


def test_without_a_code_nothing_answers_and_links_survive_a_restart(home):
    with Server(home, *FLAGS) as server:
        teacher, student = codes(server)
        paths = (
            "",
            "train?dataset=MUTAG",
            "_stcore/health",
            "mdw-vis-network.js",
            "favicon.png",
            "?code=guess",
        )
        assert {requests.get(f"{server.url}/{path}").status_code for path in paths} == {403}
        socket = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        with pytest.raises(InvalidStatus):
            connect(socket)
        answer = requests.get(f"{server.url}/train?layers=2&code={student}")
        assert answer.ok and answer.url == f"{server.url}/train?layers=2"
        ticket = answer.history[0].cookies["mdw_pass"]
        for forged in ("0" + ticket[1:], "0.", "x"):
            assert requests.get(server.url, cookies={"mdw_pass": forged}).status_code == 403
        cookie = {"Cookie": f"mdw_pass={ticket}"}
        with connect(socket, additional_headers=cookie, origin=server.url):
            pass
        with pytest.raises(InvalidStatus):
            connect(socket, additional_headers=cookie, origin="http://127.0.0.1:1")
    with Server(home, *FLAGS) as server:
        assert codes(server) == [teacher, student]
        assert requests.get(server.url, cookies={"mdw_pass": ticket}).ok
    with Server(home, *FLAGS, "--new-codes") as server:
        assert (
            requests.get(f"{server.url}/?code={student}", cookies={"mdw_pass": ticket}).status_code
            == 403
        )


def test_students_train_in_turn_within_their_rights(browser, home, tmp_path):
    with Server(home, *FLAGS) as server:
        teacher, first, second = tabs = [Tab(browser, server) for _ in range(3)]
        teacher_code, code = codes(server)
        teacher.open(
            f"train?code={teacher_code}&dataset=generated-hubs&models=gcn&epochs=300&folds=100"
        )
        assert teacher_code not in teacher.page.url
        teacher.button("Train").click()
        (long_run,) = wait_until(list_runs)

        for student in (first, second):
            student.open(
                f"train?code={code}&dataset=generated-hubs&models=gin&folds=3&epochs=5&seed=0"
            )
            student.button("Train").click()
        second.sees("in the queue")
        wait_until(lambda: sum(run.status == "done" for run in list_runs()) == 2)
        assert sorted(run.settings.seed for run in list_runs()) == [0, 10, 20] and long_run.active

        first.open(f"train?runs={long_run.id}")
        first.sees("folds done")
        for forbidden in ("Cancel", "Delete"):
            expect(first.button(forbidden)).to_have_count(0)
        teacher.button("Cancel").click()
        first.open(f"datasets?dataset={write_tu(tmp_path / 'private')}")
        first.sees("is not shared with the class")
        write_tu(home / "datasets" / "mine")
        first.open("datasets?dataset=mine")
        first.sees("mine is not shared with the class")
        teacher.open("datasets?dataset=mine")
        teacher.press("Link for the class")
        teacher.select("Your datasets that the class may see", "mine")
        first.open("datasets?dataset=mine")
        first.sees("Your own data")
        first.open("datasets?dataset=NCI1")
        for forbidden in ("Download", "Add a dataset"):
            expect(first.button(forbidden)).to_have_count(0)
        first.open("depth?dataset=generated-hubs&depths=1,2,3,4,5,6")
        first.press("Run the sweep")
        first.sees("you can queue 150 folds")

        teacher.open("class?dataset=generated-hubs")
        teacher.sees(f"code={code}")
        teacher.sees("n = 2")
        for tab in tabs:
            tab.check_clean()
            tab.context.close()
