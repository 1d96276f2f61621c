import math
import re
import runpy
from pathlib import Path

from eca_ros import make_world
from eca_ros.experiments.design import load_design
from eca_ros.worlds.maze.text_map import parse_map

ROOT = Path(__file__).resolve().parents[2]


def blocks(page, kind):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{kind}\n(.*?)```", text, flags=re.DOTALL)


def test_the_manuals_sweeps_are_sound(tmp_path):
    for text, runs in zip(blocks("sweeps.md", "yaml"), [240, 202], strict=True):
        (tmp_path / "sweep.yaml").write_text(text, encoding="utf-8")
        assert len(load_design(tmp_path / "sweep.yaml").trials) == runs


def test_the_manuals_maps_are_sound():
    assert [parse_map(text).hexagonal for text in blocks("worlds.md", "text")] == [False, True]


def test_the_manuals_file_of_things_fits_the_flat_of_any_seed(tmp_path):
    (tmp_path / "things.yaml").write_text(blocks("things.md", "yaml")[0], encoding="utf-8")
    for seed in range(3):
        world = make_world("cones", seed=seed, things=str(tmp_path / "things.yaml"))
        assert {"reach_cone", "reach_mat"} <= world.coupling.by_label.keys()


def test_the_gymnasium_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples/gymnasium_env.py"))
    bumps, valence = map(float, capsys.readouterr().out.split())
    assert bumps > 0
    assert math.isfinite(valence)
