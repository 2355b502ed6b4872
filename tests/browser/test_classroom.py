import zipfile

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mdw import load_dataset, save_dataset
from mdw.classroom.room import open_classroom
from mdw.classroom.rules import Person
from mdw.config.settings import make_settings
from mdw.store.runs import list_runs
from tests.browser.driver import Server, Tab
from tests.classroom.files import write_molecules
from tests.support import plan_of, wait_until, write_tu

FLAGS = ("--classroom", "--address", "127.0.0.1")


def runs_of(model):
    return [run for run in list_runs() if run.settings.model == model]


def test_without_a_code_nothing_answers_and_links_survive_a_restart(home):
    with Server(home, *FLAGS) as server:
        teacher, student = server.codes()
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
        assert answer.ok
        assert answer.url == f"{server.url}/train?layers=2"
        ticket = answer.history[0].cookies["mdw_pass"]
        for forged in ("0" + ticket[1:], "0.", "x"):
            assert requests.get(server.url, cookies={"mdw_pass": forged}).status_code == 403
        cookie = {"Cookie": f"mdw_pass={ticket}"}
        with connect(socket, additional_headers=cookie, origin=server.url):
            pass
        with pytest.raises(InvalidStatus):
            connect(socket, additional_headers=cookie, origin="http://127.0.0.1:1")
    with Server(home, *FLAGS) as server:
        assert server.codes() == [teacher, student]
        assert requests.get(server.url, cookies={"mdw_pass": ticket}).ok
    with Server(home, *FLAGS, "--new-codes") as server:
        assert (
            requests.get(f"{server.url}/?code={student}", cookies={"mdw_pass": ticket}).status_code
            == 403
        )


def test_students_train_in_turn_within_their_rights(browser, home, tmp_path):
    with Server(home, *FLAGS) as server:
        teacher, first, second = tabs = [Tab(browser, server) for _ in range(3)]
        teacher_code, code = server.codes()
        # Minutes of work in short folds, so that the students soon get their turns.
        asked = "dataset=generated-hubs&engine=torch"
        teacher.open(f"train?code={teacher_code}&{asked}&models=gcn,gat,sage&epochs=40&folds=100")
        assert teacher_code not in teacher.page.url
        teacher.button("Train").click()
        long_run = wait_until(lambda: runs_of("gcn"))[0]

        for student in (first, second):
            student.open(f"train?code={code}&{asked}&models=gin&folds=6&epochs=10&seed=0")
            student.button("Train").click()
            student.sees("in the queue")
        wait_until(lambda: [run.status for run in runs_of("gin")] == ["done", "done"], 180)
        assert sorted(run.settings.seed for run in runs_of("gin")) == [10, 20]
        assert long_run.active

        first.open(f"train?runs={long_run.id}")
        first.sees("folds done")
        for forbidden in ("Cancel", "Delete"):
            expect(first.button(forbidden)).to_have_count(0)
        teacher.button("Cancel").click()
        first.open(f"datasets?dataset={write_tu(tmp_path / 'private')}")
        first.sees("is not shared with the class")
        first.open("datasets?dataset=NCI1")
        for forbidden in ("Download", "Add a dataset"):
            expect(first.button(forbidden)).to_have_count(0)
        first.open("depth?dataset=generated-hubs&depths=1,2,3,4,5,6")
        first.press("Run the sweep")
        first.sees("you can queue 150 folds")

        teacher.open("class?dataset=generated-hubs")
        teacher.sees(f"/class?dataset=generated-hubs&code={code}")
        teacher.sees("n = 2")
        teacher.sees("The seed alone moves a score by up to")
        teacher.check_legible()
        chart = teacher.page.locator("[class*=st-key-class]").first.bounding_box()
        assert chart["x"] + chart["width"] <= 1280  # the teacher's link must not displace the page
        for tab in tabs:
            tab.check_clean()
            tab.context.close()


def test_nothing_private_reaches_a_student(browser, home, train, tmp_path):
    """All that the student's browser is sent is searched, and not just the screen."""
    write_molecules(home, "secret", names="Zebrazol", count=40)
    anonymised = write_molecules(home, "open", count=40)
    private = train(load_dataset("secret"), seed=10)
    asked = "dataset=open&models=mdw-gcn&layers=2&epochs=3&folds=3"
    with Server(home, *FLAGS) as server:
        teacher, student, sent = Tab(browser, server), Tab(browser, server), []
        student.page.on("websocket", lambda socket: socket.on("framereceived", sent.append))
        teacher_code, code = server.codes()
        student.open(f"datasets?dataset=open&code={code}")
        student.sees("open is not shared with the class")

        teacher.open(f"datasets?dataset=open&code={teacher_code}")
        teacher.press("Link for the class")
        teacher.sees("you have not shared open")
        teacher.select("Your datasets that the class may see", "open")
        expect(teacher.page.get_by_text("you have not shared")).to_have_count(0)

        # Equal molecules share their training, and nothing else.
        student.open(f"train?{asked}&runs={private.id}")
        student.sees("is not shared with the class")
        student.press("Train")
        student.press("Inspect ")
        student.sees("compound-")
        student.go("Predict")
        student.open(f"depth?{asked}&depths=2")
        with zipfile.ZipFile(student.download("Export")) as export:
            sent += [name.encode() + export.read(name) for name in export.namelist()]

        # Private data is imported under the shared name.
        anonymised.unlink()
        teacher.open("datasets?adding=1")
        upload = write_molecules(tmp_path, "open", names="Zebrazol", count=30)
        teacher.page.locator("input[type=file]").set_input_files(upload)
        teacher.press("Import")
        teacher.sees("Zebrazol-")
        teacher.sees("Audit")
        assert teacher.query["dataset"] == "open"
        student.go("Datasets")
        student.sees("open is not shared with the class")
        student.go("Train")
        student.sees("There are no runs yet.")

        everything = b"".join(sent)
        assert b"compound-" in everything
        assert not [word for word in (b"secret", b"Zebrazol", bytes(home)) if word in everything]
        for tab in (teacher, student):
            tab.check_clean()
            tab.context.close()


def test_a_run_is_only_the_askers_own_also_after_new_codes(browser, home, scheduler, tmp_path):
    table = write_molecules(tmp_path, "labs", count=40, grouped=True)
    labs = save_dataset(load_dataset(table, group="group"), "labs")
    last_class = open_classroom()
    former = Person(last_class.admit(last_class.student_code, None), last_class)
    for owner, seed in ((former.owner, former.seed), ("teacher", 20)):
        wanted = [(labs, make_settings(model="gin", seed=seed))]
        (run,) = scheduler.wait(scheduler.start(plan_of(wanted), owner=owner))
        assert run.settings.split == "group"

    with Server(home, *FLAGS, "--new-codes") as server:
        teacher, student = Tab(browser, server), Tab(browser, server)
        teacher_code, code = server.codes()
        teacher.open(f"class?dataset=labs&code={teacher_code}")
        teacher.press("Link for the class")
        teacher.select("Your datasets that the class may see", "labs")

        def dots():
            """The seed of each dot on Class, and whether it is ringed as the student's own."""
            return student.page.locator("[class*=st-key-class] .js-plotly-plot").evaluate(
                """el => el._fullData.flatMap(trace => trace.text.map(
                    (tip, i) => [tip.split(':')[0], trace.marker.line.width[i] > 0]))"""
            )

        student.open(f"class?dataset=labs&code={code}")
        student.sees("n = 1")
        assert dots() == [["seed 20", False]]
        student.go("Train")
        student.sees("Choose models and press")

        student.go("Class")
        student.press("Train with my seed, 20")
        wait_until(lambda: [run.status for run in list_runs()] == ["done"] * 4)
        student.go("Class")
        wait_until(lambda: dots() == [["seed 20", True]] * 3)
        for tab in (teacher, student):
            tab.check_clean()
            tab.context.close()
