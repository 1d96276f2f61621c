import math

import pytest
from recordings import altered, changed, drive, within, write

from eca_ros.analysis.report import write_report
from eca_ros.robot.diagnostics.check import Inspection
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.writer import BagWriter
from eca_ros.storage.messages.building import Messages
from eca_ros.storage.messages.parsing import read_stamp
from eca_ros.storage.messages.typestore import typestore


@pytest.fixture(scope="module")
def lap():
    return tuple(drive())


def drives(tmp_path, pairs, **options):
    bag = write(tmp_path / "bag", pairs, period=10**8)
    return write_report(bag, tmp_path / "report.html", **options)["drives"]


def test_a_drive_by_the_walls_gives_the_two_bundles(tmp_path):
    [found] = drives(tmp_path, drive(laps=2), csv=tmp_path / "scans.csv")
    assert (tmp_path / "scans.csv").read_text().count("feel_right_wall") == found["felt"][
        "feel_right_wall"
    ]
    assert found["metres"] == pytest.approx(8.4)
    assert found["felt"]["feel_right_wall"] > 0.75 * found["scans"]
    assert found["felt"]["feel_left_empty"] > 0.75 * found["scans"]
    walls = [{label.endswith("_wall") for label in bundle} for bundle in found["bundles"]]
    assert sorted(map(tuple, walls)) == [(False,), (True,)]


def test_the_lidar_is_where_the_bags_transforms_put_it(tmp_path, lap):
    types, build = typestore().types, Messages(typestore().types.__getitem__)
    offset = types["geometry_msgs/msg/Vector3"](-0.032, 0.0, 0.1)
    turned = types["geometry_msgs/msg/Transform"](offset, build.quaternion(math.pi))
    stamped = types["geometry_msgs/msg/TransformStamped"](
        build.header(0, "base_link"), "base_scan", turned
    )
    mount = ("/tf_static", types["tf2_msgs/msg/TFMessage"]([stamped]))
    straight, backward = drives(
        tmp_path, [*within("/a", lap), *within("/b", [*drive(math.pi), mount])]
    )
    assert backward["felt"] == pytest.approx(straight["felt"], abs=3)


def test_each_robot_gets_its_own_odometry(tmp_path, lap):
    lidar = [("/lidar/scan" if topic == "/scan" else topic, m) for topic, m in lap[:22]]
    filtered = [("/scan_filtered", m) for topic, m in lap if topic == "/scan"]
    found = drives(tmp_path, within("/a", [*lap[:44], *filtered]) + within("/b", lidar))
    assert [(each["scan"], each["odom"], each["metres"]) for each in found] == [
        ("/a/scan", "/a/odom", 1.05),
        ("/b/lidar/scan", "/b/odom", 0.5),
    ]


@pytest.mark.parametrize(("kept", "absent"), [("/scan", "odom"), ("/odom", "scan")])
def test_one_sensor_alone_is_shown_and_the_other_is_missed(tmp_path, lap, kept, absent):
    [found] = drives(tmp_path, [pair for pair in lap[:40] if pair[0] == kept])
    assert found[absent] is None
    findings = [(each["level"], each["text"]) for each in found["findings"]]
    assert ("error", f"the bag holds no {absent}") in findings


@pytest.mark.parametrize(
    "flaw", [{"ranges": ()}, {"ranges": (math.nan,) * 360}, {"angle_increment": math.inf}]
)
def test_scans_that_cannot_be_felt_are_a_finding(tmp_path, lap, flaw):
    [found] = drives(tmp_path, altered(lap[:20], "/scan", **flaw))
    assert found["felt"] == {}
    assert ("lidar", "error") in [(each["subject"], each["level"]) for each in found["findings"]]


def test_a_reset_of_odometry_is_not_distance(tmp_path, lap):
    pose = lap[20][1].pose
    far = changed(pose.pose, position=changed(pose.pose.position, x=1e6))
    [found] = drives(
        tmp_path, [*lap[:20], *altered(lap[20:40], "/odom", pose=changed(pose, pose=far))]
    )
    assert found["metres"] == pytest.approx(0.45)


@pytest.mark.parametrize(
    ("name", "robot", "metres"),
    [("tb3_lds02_moving", "tb3_burger", 4.46), ("tb4_standard_still_1", "tb4_standard", 0)],
)
def test_a_real_robots_bag_has_the_findings_of_eca_check(tmp_path, shared, name, robot, metres):
    path, inspection = shared / "data/bags" / name, Inspection()
    for topic, time, message in Bag(path).messages({"/scan", "/odom", "/tf_static"}):
        if topic.name == "/tf_static":
            inspection.take_transforms(message)
        else:
            take = inspection.take_scan if topic.name == "/scan" else inspection.take_odometry
            take(message, time / 1e9)
    summary = write_report(path, tmp_path / "report.html")
    [found] = summary["drives"]
    assert (found["robot"], found["metres"]) == (robot, pytest.approx(metres, abs=0.01))
    assert found["scans_felt"] == found["scans"]
    # The TurtleBot 4's recorder stalled once, which is all that is wrong with its timing.
    assert ["stalled for 0.6 s" in note for note in summary["notes"]] == [True] * (metres == 0)
    assert [(each["subject"], each["level"]) for each in found["findings"][:2]] == [
        ("scan", "ok"),
        ("odom", "ok"),
    ]
    assert found["findings"][2:] == [finding._asdict() for finding in inspection.findings()[-2:]]


def test_a_slow_simulation_is_judged_by_its_own_clock(tmp_path, lap):
    clock = typestore().types["rosgraph_msgs/msg/Clock"]
    pairs = []
    for odom, scan in zip(lap[:80:2], lap[1:80:2], strict=True):
        pairs += [("/clock", clock(odom[1].header.stamp)), odom, scan]
    # The recorder's clock runs 1.5 times as fast as the stamps.
    [simulated] = drives(tmp_path / "with", pairs)
    [unknown] = drives(
        tmp_path / "without", [("/time", m) if t == "/clock" else (t, m) for t, m in pairs]
    )
    assert simulated["seconds"] == pytest.approx(7.8, abs=0.2)
    assert not [each for each in simulated["findings"] if "stamps" in each["text"]]
    assert [each for each in unknown["findings"] if "stamps" in each["text"]]


@pytest.mark.parametrize(
    ("topic", "copy"), [("/scan", "/slam_toolbox/scan_visualization"), ("/odom", "/ekf/filtered")]
)
def test_a_nodes_output_is_no_second_robot(tmp_path, lap, topic, copy):
    pairs = [pair for pair in lap[:20] if pair[0] in {topic, "/odom"}]
    [found] = drives(tmp_path, pairs + [(copy, m) for name, m in pairs if name == topic])
    assert found[topic[1:]] == topic


def test_driving_up_to_a_wall_does_not_make_it_a_place_to_step_to(tmp_path):
    [found] = drives(tmp_path, drive(side=28))
    assert found["felt"]["feel_front_wall"]
    assert not [b for b in found["bundles"] if "step" in b and "feel_front_wall" in b]


def test_scans_that_cannot_be_decoded_are_a_loss(tmp_path, lap):
    writer, kind = BagWriter(tmp_path / "bag"), lap[1][1].__msgtype__
    whole = bytes(typestore().serialize_cdr(lap[1][1], kind))
    for time, data in enumerate([whole, whole[:90], whole[:50]]):
        writer.write("/scan", kind, time, data)
    writer.close()
    [loss] = write_report(tmp_path / "bag", tmp_path / "report.html")["losses"]
    assert loss == "Messages on /scan that could not be decoded were left out (2)."


EPOCH = 1_700_000_000


def recorded(tmp_path, pairs, arrival, stamp=lambda time: time):
    """Analyse a drive whose arrivals and stamps are functions of the true time."""
    writer, build = BagWriter(tmp_path / "bag"), Messages(typestore().types.__getitem__)
    for topic, message in pairs:
        time = read_stamp(message.header) / 1e9
        header = build.header(round(stamp(time) * 1e9), message.header.frame_id)
        data = typestore().serialize_cdr(changed(message, header=header), message.__msgtype__)
        writer.write(topic, message.__msgtype__, round(arrival(time, topic) * 1e9), data)
    writer.close()
    summary = write_report(tmp_path / "bag", tmp_path / "report.html")
    [found] = summary["drives"]
    about_scans = [f["text"] for f in found["findings"] if "scan " in f["text"]]
    return found["seconds"], about_scans, summary["notes"]


@pytest.mark.parametrize(
    ("arrival", "stamp", "note"),
    [
        (lambda t, _: 9.0 if 6 < t < 9 else t, lambda t: t, "stalled for 3.0 s"),
        (lambda t, _: EPOCH + t if t > 1 else 0, lambda t: EPOCH + t, "clock jumped by +1,700,"),
        (lambda t, _: 100 + t - 40 * (t > 3), lambda t: 60 + t, "clock jumped by -40.0 s"),
        (lambda t, _: t + EPOCH * (t > 5), lambda t: t + EPOCH * (t > 5), "every clock jumped"),
    ],
    ids=["stall", "clock from zero", "clock steps back", "robot's clock is set"],
)
def test_the_recorders_faults_are_not_the_sensors(tmp_path, lap, arrival, stamp, note):
    seconds, about_scans, notes = recorded(tmp_path, lap, arrival, stamp)
    assert seconds == pytest.approx(21.6, abs=0.1)
    assert about_scans == ["scan comes at 5.0 Hz"]
    assert [note in each for each in notes] == [True]


def test_a_stall_of_one_sensor_is_that_sensors(tmp_path, lap):
    def arrival(time, topic):
        return 9.0 if topic == "/scan" and 6 < time < 9 else time

    pairs = sorted(lap, key=lambda pair: arrival(read_stamp(pair[1].header) / 1e9, pair[0]))
    _, about_scans, notes = recorded(tmp_path, pairs, arrival)
    assert "gaps of up to 3.00 s" in about_scans[0]
    assert notes == []
