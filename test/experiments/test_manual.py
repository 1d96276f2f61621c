import math
import re
import runpy
from pathlib import Path

from eca_ros.experiments.design import make_design
from eca_ros.experiments.sweep_file import parse_sweep
from eca_ros.worlds.maze.text_map import parse_map

ROOT = Path(__file__).resolve().parents[2]


def blocks(page, kind):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{kind}\n(.*?)```", text, flags=re.DOTALL)


def test_the_manuals_sweeps_are_sound():
    designs = [make_design(parse_sweep(text), ROOT) for text in blocks("sweeps.md", "yaml")]
    assert [len(design.trials) for design in designs] == [240, 202]


def test_the_manuals_maps_are_sound():
    assert [parse_map(text).hexagonal for text in blocks("worlds.md", "text")] == [False, True]


def test_the_gymnasium_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples/gymnasium_env.py"))
    bumps, valence = map(float, capsys.readouterr().out.split())
    assert bumps > 0
    assert math.isfinite(valence)
