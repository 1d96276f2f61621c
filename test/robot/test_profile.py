import pytest
from robot_rig import ROBOTS

from eca_ros.enaction.errors import InputError
from eca_ros.robot.profile import load_profile, profile_names

OWN = "based_on: tb3_burger\n"
ACTION = OWN + "actions:\n  look:\n    topic: colour\n"


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.yaml"
    path.write_bytes(text.encode(encoding))
    return load_profile(path)


def test_the_four_robots_have_the_vendors_figures():
    assert profile_names() == sorted(ROBOTS)
    profiles = [load_profile(robot) for robot in ROBOTS]
    assert [round(each.footprint.radius, 3) for each in profiles] == [0.124, 0.238, 0.171, 0.171]
    assert [each.lidar.x for each in profiles] == [-0.032, -0.064, -0.04, 0.004]
    assert [each.drive.max_speed for each in profiles] == [0.22, 0.26, 0.306, 0.306]


def test_a_profile_changes_only_what_it_names(tmp_path):
    profile = load(tmp_path, OWN + "lidar:\n  blind: 1e-1\nplace_size: '0.7'\n")
    assert (profile.name, profile.place_size) == ("mine", 0.7)
    assert (profile.lidar.blind, profile.lidar.x) == (0.1, -0.032)


def test_a_profile_may_stand_alone_or_on_a_neighbouring_file(tmp_path):
    alone = "place_size: 1\nfootprint: 0.3\ndrive: {max_speed: 0.5}\nlidar: {x: 0.1}\n"
    (tmp_path / "other.yaml").write_text(alone)
    assert load(tmp_path, "based_on: other.yaml").footprint.radius == pytest.approx(0.3)


def test_a_file_from_windows_reads_the_same(tmp_path):
    assert load(tmp_path, OWN + "place_size: 0.7  \r\n\r\n", "utf-8-sig").place_size == 0.7


def test_labels_stay_text(tmp_path):
    profile = load(tmp_path, ACTION + "    outcomes: {yes: 5, no: -1, 010: 0}")
    assert [each.label for each in profile.actions["look"].outcomes] == ["yes", "no", "010"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lacks place_size, footprint, drive, lidar"),
        ("- a\n- b", "name: value"),
        ("lidar:\n\tx: 1", "line 2, column 1: not valid YAML.*not tabs"),
        ("[" * 5000, "not valid YAML"),
        ("#" * 200_000, "at most 100,000 characters"),
        ("a: &a [*a]", "alias"),
        ("based_on: mine.yaml", "circle"),
        ("based_on: tb3_burgr", "did you mean 'tb3_burger'"),
        (OWN + "placesize: 1", "did you mean 'place_size'"),
        (OWN + "place_size: 1\nplace_size: 2", "'place_size' is given twice"),
        (OWN + "place_size: 0,6", "place_size must be a finite number"),
        (OWN + "place_size: 0.3", "at least 0.45 m wide"),
        (OWN + "drive: {max_speed: .nan}", "drive: max_speed must be a finite number"),
        (OWN + "lidar: {yaw: 90}", "lidar: yaw must be -6.3 to 6.3"),
        (OWN + "footprint: [[1, 1], [2, 1], [2, 2]]", "must enclose"),
        (OWN + "footprint: [[0, 0], [0, 0], [0, 0]]", "must enclose"),
        (OWN + "footprint: [1, 2, 3]", "corners as"),
        (OWN + "hazards: {bumper: std_msgs/msg/Bool}", "unknown type"),
        (ACTION, "needs a `topic`, and `outcomes`"),
        (ACTION + "    outcomes: {bump: 1}", "'bump' is taken"),
        (ACTION + "    outcomes: {red: lots}", "value of red must be"),
        (OWN + "actions: {forward: {}}", "already has this action"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"mine\.yaml: .*{message}"):
        load(tmp_path, text)


@pytest.mark.parametrize("name", ["tb5", "nowhere.yaml", "x" * 5000 + ".yaml", "~nobody_/a", "/"])
def test_a_name_that_is_no_profile_is_refused(name):
    with pytest.raises(InputError):
        load_profile(name)
