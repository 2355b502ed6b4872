"""The manual is short, its examples run, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from app import PAGES
from tests.support import ROOT

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:^`([\w./]+)`\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
MOST_WORDS = 14_000


def words_in(text):
    """Count what stands between spaces and has a letter or a digit in it, in code blocks too.

    A table is left out if it is generated: the paragraph above it says "printed by `COMMAND`".
    In a page that `mdw paper` prints whole, all the tables are.
    """
    paragraphs = text.split("\n\n")
    all_generated = "printed by `mdw paper --stored`" in text
    counted = [
        paragraph
        for above, paragraph in zip(["", *paragraphs], paragraphs)
        if not (paragraph.startswith("|") and (all_generated or "printed by `" in above.lower()))
    ]
    return sum(any(map(str.isalnum, word)) for word in " ".join(counted).split())


def test_only_generated_tables_are_left_out_of_the_count():
    table = "| a | b |\n|---|---|\n| 1 | 2 |"
    assert words_in(f"# Two words\n\n{table}\n\nPrinted by `this`:\n\n{table}\n\n{table}") == 13


def test_the_manual_is_short():
    counts = {path.name: words_in(path.read_text("utf-8")) for path in DOCS}
    assert sum(counts.values()) < MOST_WORDS, counts


@pytest.mark.parametrize(
    "name",
    [path.name for path in DOCS[1:] if re.search(r"(?m)^```sh\nmdw ", path.read_text("utf-8"))],
)
def test_the_examples_run(cli, mutag, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    cli("train", "MUTAG", "--layers", 2, "--folds", 2, "--epochs", 3)  # the first RUN
    ran = 0
    for file, language, text in BLOCK.findall((ROOT / "docs" / name).read_text("utf-8")):
        if file:
            (tmp_path / file).write_text(text)
        elif language == "python":
            exec(text, {})
            ran += 1
        elif language == "sh":
            for line in text.splitlines():
                if " RUN" in line:
                    line = line.replace("RUN", cli("runs", "--json")[-1]["run"])
                cli(*shlex.split(line)[1:])
                ran += 1
    assert ran


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for link in map(
        urlsplit, re.findall(r"\]\(([^)\s]+)\)", BLOCK.sub("", path.read_text("utf-8")))
    ):
        if link.hostname == "127.0.0.1":
            assert link.path[1:] in (*PAGES, "class")
            lesson = dict(parse_qsl(link.query)).get("lesson")
            assert not lesson or f'"{lesson}":' in (ROOT / "pages" / "learn.py").read_text("utf-8")
        elif not link.scheme:
            page = path.parent / link.path if link.path else path
            assert page.exists(), link.path
            if link.fragment:
                titles = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8").lower())
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert link.fragment in anchors, link.geturl()


def test_a_model_and_a_format_each_take_one_file_and_one_row(tmp_path):
    """The architecture page's examples, put into a copy of the package."""
    shutil.copytree(ROOT / "mdw", tmp_path / "mdw")
    for file, _, text in BLOCK.findall((ROOT / "docs" / "architecture.md").read_text("utf-8")):
        if file and (path := tmp_path / file).exists():
            before, table, after = re.split(
                r"(?m)^((?:MODELS|LAYERS|READERS) = {\n)", path.read_text("utf-8")
            )
            imports, _, row = text.rpartition("\n\n")
            path.write_text(f"{before}{imports}\n{table}{row}{after}", "utf-8")
        elif file:
            path.write_text(text, "utf-8")
    (tmp_path / "shapes.g6").write_text("ring Bw\npath Bg\n" * 10)
    words = "train shapes.g6 --model plain --layers 2 --folds 2 --workers 1 --json"
    printed = subprocess.check_output([sys.executable, "-m", "mdw", *words.split()], cwd=tmp_path)
    assert json.loads(printed)["accuracy"] == 1
