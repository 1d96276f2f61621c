"""The ways in which people's robots fail, against the real body and watchdog."""

import itertools
import math
import os
from signal import SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGSTOP, SIGTSTP

import numpy as np
import pytest
from nodes.turtlebot_rig import Intender, Robot, kill_launch, signal, silence, time_to_stop
from robot_rig import masked

from eca_ros.enaction.motion import Motion
from eca_ros.robot.localization.odometry import STOP, Velocity

pytestmark = pytest.mark.ros
FEELS = "feel_front_wall", "feel_left_wall", "feel_right_wall"


def test_a_twist_base_with_old_stamps_and_distant_odometry_steps_and_stops_before_the_wall(graph):
    robot = Robot(graph, reads="Twist")
    robot.stamp_offset = -96 * 86_400
    robot.odometry = Motion(1e6, -1e6, 2.0).then
    agent = robot.start_nodes()
    step = agent.enact("step")
    assert step.label == "step"
    assert step.displacement == pytest.approx(robot.base.pose, abs=0.03)
    assert step.displacement.x == pytest.approx(0.5, abs=0.05)
    assert agent.enact("step").label == "bump"
    robot.until_standing()
    sent = len(robot.commands)
    graph.spin(0.5)
    assert len(robot.commands) == sent, "an idle robot's cmd_vel is left to teleop"


def test_a_turned_lidar_feels_the_wall_in_front_and_feeling_needs_no_wheels(graph):
    agent = Robot(graph, "tb4_standard", wall=0.3, reads=None).start_nodes()
    labels = [agent.enact(label).label for label in FEELS]
    assert labels == ["feel_front_wall", "feel_left_empty", "feel_right_empty"]
    agent.intend("turn_left")
    agent.fault("no base reads /cmd_vel")


def test_the_mount_comes_from_tf_static(graph):
    pytest.importorskip("tf2_msgs")
    from geometry_msgs.msg import TransformStamped

    from eca_ros.nodes.support.topics import LATCHED

    robot = Robot(graph, "tb4_standard", wall=0.3)
    link = TransformStamped(child_frame_id="base_scan")
    link.header.frame_id, link.transform.translation.x = "base_footprint", -0.04
    link.transform.rotation.z = link.transform.rotation.w = math.sqrt(0.5)
    tf_static = graph.publisher("/tf_static", "tf2_msgs/msg/TFMessage", LATCHED)
    tf_static.publish(tf_static.msg_type(transforms=[link]))
    graph.start("watchdog")
    graph.says(graph.start("turtlebot"), "say robot:=tb4_standard")
    agent = Intender(graph)
    assert agent.enact("feel_front_empty").label == "feel_front_wall"
    agent.intend("turn_left")
    agent.fault("say robot:=tb4_standard")
    assert robot.commands == []


def test_scans_of_any_shape_never_give_a_step_into_the_unknown(graph):
    robot = Robot(graph, wall=0.25)
    beams = itertools.cycle((224, 263))

    def resampled(scan):
        count = next(beams)
        kept = np.linspace(0, len(scan.ranges), count, endpoint=False).round().astype(int)
        increment = scan.angle_increment * len(scan.ranges) / count
        return scan._replace(ranges=scan.ranges.take(kept, mode="wrap"), angle_increment=increment)

    robot.scan = resampled
    agent = robot.start_nodes()
    labels = [agent.enact(label).label for label in FEELS * 2]
    assert labels == ["feel_front_wall", "feel_left_empty", "feel_right_empty"] * 2

    robot.scan = lambda scan: masked(scan, 0.12, half_width=4)
    graph.says(robot.body, "minimum range")
    agent.intend("feel_left_wall")
    agent.fault("minimum range")
    robot.scan = lambda scan: scan
    assert agent.finish().label == "feel_left_empty"

    for value in (0.0, math.nan, math.inf, -math.inf, 1000.0):
        robot.scan = lambda scan, value=value: masked(scan, value)
        assert agent.enact("step").label == "bump"
    assert all(velocity.linear <= 0 for _, velocity in robot.commands)


def test_a_base_in_another_namespace_is_named(graph):
    robot = Robot(graph, at="/robot1")
    agent = robot.start_nodes()
    agent.intend("step")
    assert "try the namespace /robot1" in agent.fault("nobody publishes /scan; there is /robot1/")
    graph.says(robot.watchdog, "no base reads /cmd_vel; there is /robot1/cmd_vel")


@pytest.mark.parametrize(
    "cause",
    [signal(SIGINT, "body"), signal(SIGHUP, "body", "watchdog"), signal(SIGKILL, "body")],
    ids=["ctrl-c", "lost terminal", "kill body"],
)
def test_zero_reaches_the_base_when_the_body_ends_in_mid_step(graph, cause):
    robot, _ = time_to_stop(graph, cause)
    assert robot.body.wait() in (0, -SIGKILL)


@pytest.mark.parametrize("nodes", [("body", "watchdog"), ("watchdog",)], ids=" and ".join)
def test_ctrl_z_stops_the_base_and_fg_goes_on_to_the_same_goal(graph, nodes):
    robot, _ = time_to_stop(graph, signal(SIGTSTP, *nodes))
    for name in nodes:
        assert os.WIFSTOPPED(os.waitpid(getattr(robot, name).pid, os.WUNTRACED)[1])
    signal(SIGCONT, *nodes)(robot)
    assert robot.agent.finish().displacement.x == pytest.approx(0.5, abs=0.05)
    assert robot.base.contacts == 0


def test_a_killed_launch_leaves_the_base_standing_and_no_node(graph):
    robot, _ = time_to_stop(graph, kill_launch, launched=True)
    assert (robot.body.wait(), robot.watchdog.wait()) == (0, 0)


def test_the_body_sends_zero_for_a_killed_watchdog_and_goes_on_with_the_next(graph):
    robot, _ = time_to_stop(graph, signal(SIGKILL, "watchdog"))
    robot.agent.fault("the watchdog does not answer")
    robot.start_watchdog()
    robot.until_resumed()


def test_silent_sensors_halt_the_step_which_then_goes_on_to_its_goal(graph):
    robot, _ = time_to_stop(graph, silence("scan"))
    robot.agent.fault("scan is stale")
    robot.scan = lambda scan: scan
    robot.until_resumed()
    silence("odometry")(robot)
    robot.agent.fault("odom is stale")
    robot.until_standing()
    robot.odometry = lambda pose: pose
    assert robot.agent.finish().displacement.x == pytest.approx(0.5, abs=0.05)


@pytest.mark.acceptance
def test_without_its_agent_the_body_ends_the_step_and_stands(graph):
    robot = Robot(graph, wall=2)
    agent = robot.start_nodes()
    agent.intend("step")
    robot.until_moving()
    agent.alive = False
    robot.until_standing()
    assert robot.base.pose.x < 0.55
    agent.alive = True  # A loaded machine may have halted the step, which only a lease resumes.
    assert agent.finish().label == "step"


@pytest.mark.acceptance
def test_a_stalled_body_does_not_move_on_the_scans_that_waited_for_it(graph):
    robot, _ = time_to_stop(graph, signal(SIGSTOP, "body"))
    graph.spin(0.5)
    silence("scan")(robot)
    graph.spin(1)
    before = len(robot.commands)
    signal(SIGCONT, "body")(robot)
    robot.agent.fault("scan is stale")
    assert {velocity for _, velocity in robot.commands[before:]} <= {STOP}


def test_a_reset_of_odometry_in_mid_step_stops_and_teaches_nothing(graph):
    def reset(robot):
        robot.odometry = lambda pose: pose.since(origin)
        origin = robot.base.odometry.then(Motion(3, 0, 1))
        robot.agent.alive = False
        return 0.0

    robot, _ = time_to_stop(graph, reset)
    graph.until(lambda: len({each.body_id for each in robot.agent.couplings}) == 2, "a new id")
    assert robot.agent.answer is None
    graph.until(lambda: "odometry was reset" in "".join(robot.agent.faults), "the fault")
    graph.says(robot.body, "odometry was reset")


@pytest.mark.acceptance
def test_an_uncommanded_retreat_is_noticed_and_the_displacement_stays_true(graph):
    robot = Robot(graph, "tb4_lite", wall=2)
    agent = robot.start_nodes()
    agent.intend("step")
    graph.until(lambda: robot.base.pose.x > 0.15, "some way")
    obey = robot.base.command
    robot.base.command = lambda _: None
    reflex = graph.node.create_timer(0.1, lambda: obey(Velocity(-0.1)))
    agent.fault("uncommanded")
    reflex.cancel()
    robot.base.command = obey
    obey(STOP)
    assert agent.finish().displacement == pytest.approx(robot.base.pose, abs=0.03)


def test_an_emergency_stop_outlives_the_watchdog_and_ends_only_on_release(graph):
    def stop(_):
        assert graph.call("/watchdog/stop").success
        return 0.0

    robot, _ = time_to_stop(graph, stop)
    agent = robot.agent
    agent.intend("turn_left")
    assert "/watchdog/release" in agent.fault("emergency stop")
    assert agent.couplings[0].body_id != agent.couplings[-1].body_id
    robot.watchdog.kill()
    before = len(robot.commands)
    robot.start_watchdog()
    graph.says(robot.watchdog, "emergency stop")
    agent.fault("emergency stop")
    assert {velocity for _, velocity in robot.commands[before:]} <= {STOP}
    ids = len(agent.couplings)
    assert graph.call("/watchdog/release").success
    graph.until(lambda: len(agent.couplings) > ids, "a new id")
    agent.intend("turn_left")
    graph.until(lambda: robot.velocity.angular > 0, "a turn")


def test_a_bumper_halts_the_step(graph):
    pytest.importorskip("irobot_create_msgs")
    from irobot_create_msgs.msg import HazardDetection

    robot = Robot(graph, "tb4_lite")
    agent = robot.start_nodes()
    kind = "irobot_create_msgs/msg/HazardDetectionVector"
    hazards = graph.publisher("hazard_detection", kind, readers=1)
    agent.intend("step")
    robot.until_moving()
    hazards.publish(hazards.msg_type(detections=[HazardDetection(type=HazardDetection.BUMP)]))
    agent.fault("a bumper is pressed")
    hazards.publish(hazards.msg_type())
    assert agent.finish().label == "bump"


def test_sim_time_without_a_clock_or_with_a_paused_one_is_waited_for(graph):
    robot = Robot(graph)
    agent = robot.start_nodes(use_sim_time=True)
    agent.intend("step")
    agent.fault("nothing comes on /clock")
    assert robot.commands == []
    clock = graph.publisher("/clock", "rosgraph_msgs/msg/Clock")
    ticking = graph.node.create_timer(
        0.025, lambda: clock.publish(clock.msg_type(clock=graph.node.get_clock().now().to_msg()))
    )
    robot.until_moving()
    ticking.cancel()
    agent.fault("/clock stands still")
    robot.until_standing()
    ticking.reset()
    robot.until_resumed()


def test_an_action_of_ones_own_is_answered_from_its_topic_and_a_stale_one_is_a_fault(graph):
    from geometry_msgs.msg import Point

    profile = graph.folder / "camera.yaml"
    profile.write_text(
        "based_on: tb3_burger\n"
        "actions:\n  look: {topic: seen, max_age: 0.5, outcomes: {red: 5, nothing: -1}}\n"
    )
    agent = Robot(graph, profile).start_nodes()
    agent.intend("red")
    agent.fault("no message on seen")
    seen = graph.publisher("seen", "eca_ros/msg/EnactedInteraction")
    reading = seen.msg_type(label="red", position=[Point(x=0.4, y=0.1)])
    camera = graph.node.create_timer(0.1, lambda: seen.publish(reading))
    enacted = agent.finish()
    assert (enacted.label, enacted.position) == ("red", pytest.approx((0.4, 0.1), abs=0.01))
    camera.cancel()
    graph.spin(0.3)
    agent.intend("red")
    agent.fault("seen is stale")
