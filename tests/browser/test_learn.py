"""The tour in a browser, and the lessons: alone, and as a class's vote."""

import pandas as pd
from playwright.sync_api import expect

from mdw.reports.tour import steps
from tests.browser.driver import Server, Tab
from tests.support import wait_until


def click(tab, text):
    tab.page.get_by_text(text, exact=True).last.click()
    tab.settle()


def guess(tab, place):
    tab.page.get_by_test_id("stRadio").get_by_role("radiogroup").locator("label").nth(place).click()


LESSONS = {
    "images": ("identical", lambda tab: click(tab, "Left edge"), "differ, by up to"),
    "gcn": ("1 where two nodes", lambda tab: click(tab, "Normalised"), "An edge counts less"),
    "wl": ("WL can't tell", lambda tab: tab.slide("ArrowRight"), "WL tells them apart"),
    "attention": ("Whom node 2", lambda tab: tab.click_node(1), "Whom node 1"),
    "smoothing": ("Each node's value", lambda tab: tab.slide("End"), "At depth 40, by degree"),
    "fusion": ("They run from 0.", lambda tab: tab.slide("Home"), "every coefficient is 1"),
}


def is_at(tab, step):
    tab.page.wait_for_selector(f"[data-drawn={step}]")


def sees_in_nodes(tab, labels):
    """graph.js leaves out a label that doesn't fit its node."""
    canvas = tab.page.locator(".tour-canvas canvas")
    wait_until(lambda: set(canvas.evaluate("el => [...(el.written?.keys() ?? [])]")) == labels)


def walk(tab):
    """Each step fits the window, and its words stay above the buttons."""
    words, buttons = map(tab.page.locator, (".tour-text", ".tour-bar"))
    for step in steps():
        is_at(tab, step.id)
        expect(words).to_contain_text(step.words.replace("**", ""))
        tab.check_legible()
        if graph := step.picture.get("graph"):
            sees_in_nodes(tab, {node["label"] for node in graph["nodes"]})
        box = words.bounding_box()
        assert box["y"] + box["height"] <= buttons.bounding_box()["y"], step.id
        tab.page.keyboard.press("ArrowRight")


def test_the_tour_on_the_page_and_as_a_file(tab, browser, tmp_path):
    tab.open("learn")
    walk(tab)
    wait_until(lambda: tab.query == {"tour": "verdict"})
    tab.page.keyboard.press("ArrowLeft")
    wait_until(lambda: tab.query == {"tour": "switched-off"})

    tab.open("learn?tour=message")
    is_at(tab, "message")
    expect(tab.page.locator(".tour-message")).to_have_text("3")
    assert tab.page.locator(".tour-message").evaluate("el => el.getAnimations().length")
    tab.press("Next")
    tab.press("Side trip:")
    tab.sees("Which kernel")
    assert tab.query == {"tour": "sum", "lesson": "images"}
    tab.page.keyboard.press("ArrowRight")  # the tour has let go of the keys
    tab.press("Back to the tour")
    is_at(tab, "sum")

    file = tmp_path / "tour.html"
    file.write_bytes(tab.download("Save").read_bytes())
    for size in (1920, 1080), (390, 750):
        saved = Tab(browser, tab.server, "dark", size)
        saved.context.set_offline(True)
        saved.page.goto(file.as_uri())
        walk(saved)
        assert saved.requests == [file.as_uri()]
        saved.page.reload()
        is_at(saved, "verdict")
        assert not saved.errors
        saved.context.close()


def test_each_lesson_has_a_link_a_thing_to_try_an_answer_and_its_source(tab):
    for name, (before, action, after) in LESSONS.items():
        tab.open(f"learn?lesson={name}")
        tab.sees(before)
        action(tab)
        tab.sees(after)
        assert tab.small_text() == []
        expect(tab.page.get_by_test_id("stAlert")).to_have_count(0)
        guess(tab, 0)
        tab.sees("The answer is")
        click(tab, "The code that does this")
        expect(tab.page.get_by_test_id("stCode").first).to_contain_text("def ")
        expect(tab.page.locator(".katex-error")).to_have_count(0)


def test_the_teacher_shows_the_vote_then_the_answer_and_downloads_it(browser, home):
    with Server(home, "--classroom", "--address", "127.0.0.1") as server:
        teacher, *students = tabs = [Tab(browser, server) for _ in range(3)]
        teacher_code, code = server.codes()
        teacher.open(f"learn?lesson=wl&code={teacher_code}")
        teacher.sees("0 guesses so far")
        for student, key in zip(students, ("ArrowUp", "ArrowDown")):
            student.open(f"learn?lesson=wl&code={code}")
            guess(student, 1)
            student.page.keyboard.press(key)
            student.settle()
            student.press("Vote")
            student.sees("Your guess has been counted")
        students[0].open("learn?lesson=wl")
        students[0].sees("The answer is")
        expect(students[0].page.get_by_role("radio", name="None of them")).to_be_disabled()

        answer, bars = map(teacher.page.get_by_test_id, ("stAlert", "stProgress"))
        teacher.sees("2 guesses so far")
        expect(bars).to_have_count(0)
        click(teacher, "Vote")
        expect(bars).to_have_text(["Only the sum: 1", "Sum and mean: 0", "None of them: 1"])
        expect(answer).to_have_count(0)
        click(teacher, "Answer")
        expect(answer).to_contain_text("None of them")
        click(teacher, "6 Fusion")
        teacher.sees("0 guesses so far")
        expect(answer).to_have_count(0)

        teacher.open("class?dataset=generated-hubs")
        table = pd.read_csv(teacher.download("Votes"))
        assert table[["seat", "right"]].values.tolist() == [[1, False], [2, True]]
        assert "score" in pd.read_csv(teacher.download("Runs"))
        students[0].open("class?dataset=generated-hubs")
        students[0].sees("Train with my seed")
        expect(students[0].page.get_by_test_id("stDownloadButton")).to_have_count(0)
        for tab in tabs:
            tab.check_clean()
            tab.context.close()
