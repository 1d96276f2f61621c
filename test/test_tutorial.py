import os
import sys
from ast import literal_eval
from pathlib import Path

import nbformat
from browsing import browser  # noqa: F401
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).resolve().parents[1] / "examples/tutorial.ipynb"


def test_the_notebook_runs_its_agent_learns_and_its_reports_show(tmp_path, monkeypatch, browser):  # noqa: F811
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    results = [
        output.data
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if output.output_type == "execute_result"
    ]
    walk, others, mine = (literal_eval(each["text/plain"]) for each in results[:3])
    assert {"step", "bump"} == set(walk)
    assert others["random"] < 0 < mine < others["eca"]

    page = browser.new_page()
    titles = []
    for each in results:
        if "text/html" in each:
            (tmp_path / "cell.html").write_text(each["text/html"], "utf-8")
            page.goto((tmp_path / "cell.html").as_uri())
            titles.append(page.frame_locator("iframe").locator("[data-ready] h1").inner_text())
    assert titles == [f"learner.py:Learner on {world}" for world in ("small_loop", "turtlebot")]
