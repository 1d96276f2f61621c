import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from eca_ros import live, make_agent, make_world
from eca_ros.cli.main import main
from eca_ros.conformance import check_world

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
# The tutorial's notebook leaves the reader's own agent among the examples.
LEARNER = ROOT / "examples/learner.py"
EXAMPLES = sorted(set(ROOT.glob("examples/*.py")) - {LEARNER})


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", ["parameters", "api"])
def test_a_generated_page_is_current(name):
    printed = subprocess.check_output([sys.executable, ROOT / f"scripts/{name}_page.py"])
    assert printed == (ROOT / f"docs/{name}.md").read_bytes()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_each_example_is_shown_as_it_is_or_linked(example):
    text = example.read_text(encoding="utf-8")
    title = text.splitlines()[0]
    shown = [block for page in PAGES for block in python_blocks(page) if block.startswith(title)]
    linked = any(f"(../examples/{example.name})" in prose(page) for page in PAGES)
    assert shown == ([] if linked else [text])


def test_git_and_so_the_linters_ignore_what_the_tutorial_writes():
    notebook = (ROOT / "examples/tutorial.ipynb").read_text(encoding="utf-8")
    assert re.findall(r"%%writefile ([\w.]+)", notebook) == [LEARNER.name]
    assert f"/examples/{LEARNER.name}" in (ROOT / ".gitignore").read_text(encoding="utf-8").split()


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("first_run", "'settled': 1.0"),
        ("transfer", "0 bumps"),
        ("own_agent", "keeps the contract"),
        ("own_world", "keeps the contract"),
    ],
)
def test_example_runs(name, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / f"examples/{name}.py"), run_name="__main__")
    assert printed in capsys.readouterr().out


def test_eel_finds_the_words_in_an_own_stream():
    name = f"{ROOT}/examples/own_stream.py:Words"
    check_world(name)
    world = make_world(name)
    list(live(make_agent("eel", world.coupling), world, 3000))
    assert world.scores()["hits"] > 300


def test_the_body_without_a_world_runs():
    (block,) = (each for each in python_blocks(ROOT / "docs/python.md") if "interrupt()" in each)
    names = {}
    exec(block, names)
    assert names["agent"].age == 1


def test_an_own_agent_meets_an_own_world_and_replays_only_when_named(tmp_path, capsys):
    agent = ["--agent", f"{ROOT}/examples/own_agent.py:Repeater"]
    world = f"{ROOT}/examples/own_world.py:Lock"
    assert main(["run", world, *agent, "--set", "whim=0.5", "--out", str(tmp_path)]) == 0
    assert "openings" in capsys.readouterr().out
    assert main(["replay", str(tmp_path / "bag")]) == 2
    assert main(["replay", str(tmp_path / "bag"), *agent]) == 0
