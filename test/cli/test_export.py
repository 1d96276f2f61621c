import json
import xml.etree.ElementTree as ET

import pytest

from eca_ros import make_world
from eca_ros.cli.main import main


def test_a_map_becomes_a_world_of_the_robots_size(tmp_path, capsys):
    out = tmp_path / "new" / 'a "<b>.sdf'
    assert main(["export", "small_loop", "--robot", "tb3_waffle", "--out", str(out), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["start"] == {"x": 0.6, "y": 0.6, "yaw": 1.5708}
    world = ET.parse(out).find("world")
    assert world.get("name") == "a_b"
    sizes = [size.text.split() for size in world.findall(".//collision/geometry/box/size")]
    assert sum(float(x) * float(y) for x, y, _ in sizes) == pytest.approx(24 * 0.6**2)
    assert len(world.findall(".//visual/geometry/box")) == len(sizes)


@pytest.mark.parametrize(("robot", "loaded"), [("tb3_burger", True), ("tb4_standard", False)])
def test_the_sensors_system_is_loaded_once(tmp_path, monkeypatch, robot, loaded):
    monkeypatch.chdir(tmp_path)
    main(["export", "room", "--robot", robot])
    assert ("systems::Sensors" in (tmp_path / "room.sdf").read_text()) == loaded


def test_nothing_is_overwritten(tmp_path, capsys):
    out = tmp_path / "world.sdf"
    out.write_text("mine")
    assert main(["export", "small_loop", "--out", str(out)]) == 2
    assert "already exists" in capsys.readouterr().err
    assert out.read_text() == "mine"


def test_a_bad_map_leaves_no_file(tmp_path):
    assert main(["export", "nowhere", "--out", str(tmp_path / "world.sdf")]) == 2
    assert not list(tmp_path.iterdir())


def test_things_and_a_door_that_starts_shut_are_exported(tmp_path):
    things, out = tmp_path / "things.yaml", tmp_path / "flat.sdf"
    things.write_text(
        "things: {cone: {colour: blue, value: 1, count: 2}}\nchanges: [{after: 0, shut: door1}]"
    )
    assert main(["export", "random_flat", "--seed=3", f"--things={things}", f"--out={out}"]) == 0
    room = make_world("flat", seed=3, things=str(things)).room
    world = ET.parse(out).getroot()
    poses = [world.findtext(f".//model[@name='cone_{n}']/pose").split()[:2] for n in range(2)]
    assert [complex(float(x), float(y)) for x, y in poses] == [
        pytest.approx(each.position, abs=1e-3) for each in room.furnishing.placed
    ]
    walls = world.findall(".//model[@name='walls']//collision")
    assert len(walls) == len(room.arena.boxes) + 1
    assert float(walls[0].findtext("pose").split()[5]) == pytest.approx(
        room.arena.boxes[0].yaw, 1e-3
    )
