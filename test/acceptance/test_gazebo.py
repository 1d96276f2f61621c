"""The body in a world from `eca export`, under a simulator that we did not write.

Gazebo runs in a network namespace of its own. ECA_GAZEBO_PYTHON is the command for a Python that
has gz.sim, without which these tests skip:

    micromamba create -p ~/gz -c conda-forge gz-sim gz-sim-python gz-transport-python \\
      gz-msgs-python gz-math-python mesalib
    ECA_GAZEBO_PYTHON="micromamba run -p $HOME/gz python" pytest -s test/acceptance/test_gazebo.py
"""

import base64
import contextlib
import json
import math
import os
import shlex
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from eca_ros import Intended, make_agent
from eca_ros.cli.main import main
from eca_ros.enaction.motion import Motion
from eca_ros.robot.body import Body, BodyParameters
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.sensing.scan import Scan
from eca_ros.simulation.arena import load_arena
from eca_ros.simulation.base import SimulationParameters
from eca_ros.simulation.scorer import RobotScorer

pytestmark = [pytest.mark.acceptance, pytest.mark.timeout(1800)]

HERE = Path(__file__).parent
INTERACTIONS = 150
# Gazebo's transport multicasts, so it gets a network of its own that holds only loopback.
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]


class Gazebo:
    """The bridge, with as much of `Base` as a `RobotScorer` looks at."""

    def __init__(self, process):
        self.process = process
        self.parameters = SimulationParameters()
        self.profile = self.parameters.profile()
        self.arena = load_arena("small_loop", self.profile.place_size)
        self.tick(STOP)

    def tick(self, velocity):
        print(json.dumps(velocity), file=self.process.stdin, flush=True)
        line = next((line for line in self.process.stdout if line.startswith("tick ")), "")
        assert line, "Gazebo has ended"
        reply = json.loads(line[5:])
        self.time, self.pose, self.contacts = (
            reply["time"],
            Motion(*reply["pose"]),
            reply["contacts"],
        )
        return reply

    def enact(self, body, intended):
        body.begin(intended)
        velocity, deadline = STOP, self.time + 120
        while self.time < deadline:
            reply = self.tick(velocity)
            if odometry := reply.get("odometry"):
                body.take_odometry(odometry[0], Motion(*odometry[1:]), self.time)
            if scan := reply.get("scan"):
                body.take_scan(Scan(*scan[:3], np.array(scan[3]), *scan[4:]), self.time)
            if image := reply.get("image"):
                size = {"width": 320, "height": 240}
                info = SimpleNamespace(k=reply["k"], d=[], distortion_model="", **size)
                data = base64.b64decode(image[1])
                message = SimpleNamespace(encoding="rgb8", is_bigendian=0, data=data, **size)
                body.sight.take_info(info)
                body.sight.take_image(message, image[0], self.time)
            velocity, enacted, fault, pose_lost = body.tick(self.time)
            assert not pose_lost, fault
            if enacted:
                return enacted
        raise AssertionError(fault)


@pytest.fixture
def gazebo(tmp_path):
    with exported(tmp_path, "small_loop") as running:
        yield running


@contextlib.contextmanager
def exported(tmp_path, source, *things):
    python = [*ISOLATED, *shlex.split(os.environ.get("ECA_GAZEBO_PYTHON", "python3"))]
    environment = os.environ | {"GZ_IP": "127.0.0.1", "GZ_HOMEDIR": str(tmp_path)}
    environment |= {"EGL_PLATFORM": "surfaceless", "DISPLAY": ""}
    try:
        subprocess.run(
            [*python, "-c", "import gz.sim"], check=True, capture_output=True, timeout=120
        )
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs Gazebo's Python bindings (ECA_GAZEBO_PYTHON) and a network namespace")
    world = tmp_path / "small_loop.sdf"
    assert main(["export", source, *things, "--out", str(world)]) == 0
    robot = (HERE / "gazebo_robot.sdf").read_text()
    text = world.read_text().replace("</world>", f"{robot}</world>")
    world.write_text(text.replace("<real_time_factor>1<", "<real_time_factor>0<"))
    command = [*python, str(HERE / "gazebo_bridge.py"), str(world), *things]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:
        yield Gazebo(process)


def test_a_burger_tours_the_small_loop(gazebo):
    body, scorer = Body(gazebo.profile), RobotScorer(gazebo)
    agent = make_agent("eca", body.coupling, seed=0)
    worst = 0.0
    for _ in range(INTERACTIONS):
        before = gazebo.pose
        enacted = agent.learn(gazebo.enact(body, agent.intend()))
        scorer.record(enacted.label)
        worst = max(worst, math.dist(gazebo.pose.since(before)[:2], enacted.displacement[:2]))
    scores = scorer.scores()
    print(scores, f"worst error of displacement {worst:.3f} m")
    assert scores["contacts"] == 0
    assert scores["feelings_right"] >= 0.99
    assert scores["tours"] >= 1
    assert worst < 0.03

    for _ in range(300):
        gazebo.tick(Velocity(0.2, 0.0))
    assert gazebo.contacts, "a robot driven blindly into a wall must count as a contact"


def test_the_camera_sees_and_reaches_the_exported_things(tmp_path):
    room, things = tmp_path / "room.txt", tmp_path / "things.yaml"
    room.write_text("########\n#......#\n#>.....#\n#......#\n########\n")
    things.write_text(
        "things:\n  cone: {colour: green, value: 100, at: [3, 1.5]}\n"
        "  mat: {colour: red, value: -100, shape: mat, size: 0.5, at: [1.5, 1]}"
    )
    with exported(tmp_path, str(room), "--things", str(things)) as gazebo:
        body, labels = Body(gazebo.profile, BodyParameters(things=str(things))), []
        for steps, sight, where in ((2, "look_red", (1.5, 1)), (3, "look_green", (3, 1.5))):
            seen = gazebo.enact(body, Intended("look_nothing"))
            error = math.dist(gazebo.pose.to_start(seen.position), where)
            print(seen.label, f"is off by {error:.3f} m")
            assert (seen.label, error < 0.1) == (sight, True)
            labels += [gazebo.enact(body, Intended("step")).label for _ in range(steps)]
        assert labels == ["step", "reach_mat", "step", "step", "reach_cone"]
        assert gazebo.contacts == 0
