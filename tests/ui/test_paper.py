import pytest

from mdw.paper import experiments
from mdw.paper.findings import answer
from mdw.paper.results import Results, stored
from tests.ui.reading import words

SECTIONS = ["answer", "claims", "ablation", "readings", "causes", "depth", "accuracy", "datasets"]


@pytest.mark.parametrize("section", [*SECTIONS, "inside", "rerun"])
def test_the_paper_page_marks_its_results_as_stored(show, section):
    app = show("paper", section=section)
    assert "Stored results" in words(app)
    assert [tab.label for tab in app.tabs] == ["The answer", "Why", "The claims", "Rerun"]
    assert not app.error


def test_the_page_opens_on_the_answer_even_beside_a_broken_dataset(show, home, mutag):
    (home / "datasets").mkdir(parents=True)
    (home / "datasets" / "PROTEINS.zip").write_text("a login page")
    assert answer(stored())[0] in words(show("paper"))
    assert not show("paper", section="rerun").error


@pytest.mark.parametrize("section", SECTIONS[:-1])
def test_what_was_not_run_says_so(show, monkeypatch, section):
    whole = stored()
    part = Results(
        whole.scores.query("dataset == 'MUTAG' and variant == 'gin'"), whole.datasets, {}
    )
    monkeypatch.setattr("mdw.paper.results.stored", lambda: part)
    assert "not run" in words(show("paper", section=section)).lower()


def test_a_rerun_stands_beside_the_stored_scores(show, scheduler, mutag):
    trials = experiments.trials(["MUTAG"], ["majority"], [0])
    (run,) = scheduler.wait(scheduler.start(experiments.plan_paper(trials, {"MUTAG": mutag})))
    query = {"section": "rerun", "rerun-models": "majority"}
    assert "| MUTAG | Majority | 66.5% | 66.5% | identical" in words(show("paper", **query))
    (run.folder / "fold-9.json").unlink()
    assert "(9 of 10 folds) | identical so far" in words(show("paper", **query))


def test_the_accuracy_tab_agrees_with_the_answer_and_names_its_seeds(show):
    def row_of(name, text):
        line = next(line for line in text.splitlines() if line.startswith(f"| {name} |"))
        return [cell.strip(" *") for cell in line.split("|")]

    text = "\n".join(each.value for each in show("paper", section="accuracy").markdown)
    cells = dict(zip(row_of("Dataset", text), row_of("COX2", text)))
    means = stored().scores.query("dataset == 'COX2'").groupby("variant").score.mean()
    assert cells["GIN"].split()[0] == f"{100 * means['gin']:.1f}"
    assert cells["MDW-GCN"].split()[0] == f"{100 * means['mdw-gcn']:.1f}"
    assert "seed 0 alone" in text
