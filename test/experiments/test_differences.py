import csv
import shutil
import subprocess
from xml.etree import ElementTree as ET

import pytest
from scipy.stats import ttest_rel

from eca_ros.analysis.captions import styles
from eca_ros.cli.main import main

SWEEP = """
agents: [eca-paper, random, eca-sequential]
worlds: [random_loop]
seeds: 6
steps: 120
scores: [valence, bumps, settled_step]
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    (folder / "three.yaml").write_text(SWEEP)
    assert main(["sweep", str(folder / "three.yaml"), "-j", "1", "--out", str(folder / "out")]) == 0
    return folder / "out"


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_each_two_agents_are_tested_seed_by_seed(results):
    tests = [row for row in rows(results / "differences.csv") if row["score"] == "valence"]
    assert len(tests) == 3
    for test in tests:
        ours, theirs = (
            [float(run["valence"]) for run in rows(results / "runs.csv") if run["agent"] == agent]
            for agent in (test["agent"], test["other"])
        )
        expected = ttest_rel(ours, theirs)
        assert float(test["p"]) == pytest.approx(expected.pvalue)
        assert float(test["mean"]) == pytest.approx((sum(ours) - sum(theirs)) / 6)
        assert float(test["p_holm"]) >= float(test["p"])
    least = min(tests, key=lambda test: float(test["p"]))
    assert float(least["p_holm"]) == pytest.approx(3 * float(least["p"]))


def test_the_tables_are_written_as_latex_and_markdown(results):
    assert r"random\_loop & eca-paper & 6 &" in (results / "summary.tex").read_text()
    assert "| eca-paper − random | valence | 6 |" in (results / "differences.md").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext on the PATH")
@pytest.mark.parametrize("stem", ["scores", "curves-random_loop"])
def test_a_figure_is_vector_text_with_units_and_each_agents_colour(results, stem):
    svg = (results / f"{stem}.svg").read_text("utf-8")
    pdf = subprocess.check_output(["pdftotext", results / f"{stem}.pdf", "-"], text=True)
    for text in ("".join(ET.fromstring(svg).itertext()), pdf):
        assert all(part in text for part in ("random_loop", "Bumps (count)", "eca-sequential"))
    assert all(styles([agent])[0].color in svg for agent in ("eca-paper", "random"))
