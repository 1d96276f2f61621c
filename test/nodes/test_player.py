import pytest

from eca_ros import make_agent, make_world
from eca_ros.catalog import describe_run
from eca_ros.enaction.loop import trace
from eca_ros.nodes.display.drawing import Drawing
from eca_ros.nodes.display.playback import Playback
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.run_writer import RunWriter

pytestmark = pytest.mark.ros


def record(path, agent_name, world):
    agent = make_agent(agent_name, world.coupling)
    with RunWriter(path, describe_run(agent), agent, world) as writer:
        for decision in trace(agent, world, 60):
            writer.add(decision)
    return path


def last_picture(bag):
    playback, drawing = Playback(Bag(bag), ""), Drawing()
    seconds = sum(playback.play(0.1))
    playback.draw(drawing)
    return seconds, {marker.ns: marker for marker in drawing.markers if marker.action == marker.ADD}


def test_a_bag_without_markers_is_shown_and_nothing_but_pictures_is_published(graph):
    bag = record(graph.folder / "bag", "eca", make_world("small_loop"))
    player = graph.start("player", bag=bag, rate=200)

    def published():
        if "player" in graph.node.get_node_names():
            return dict(graph.node.get_publisher_names_and_types_by_node("player", "/"))
        return {}

    graph.until(lambda: "/markers" in published())
    assert set(published()) == {"/markers", "/diagnostics", "/rosout", "/parameter_events"}
    pictures = graph.listen("markers", "visualization_msgs/msg/MarkerArray")
    graph.until(lambda: any("\n60:" in m.text for p in pictures for m in p.markers))
    assert player.wait() == 0
    plan = {"places", "plan", "purpose"}
    drawn = {marker.ns for picture in pictures for marker in picture.markers if not marker.action}
    assert drawn == {"maze", "turtle", "step", "spatial_memory", "bundles"} | plan


@pytest.mark.parametrize(
    ("world", "length", "shown"),
    [("stripes", {"occurrences": 99}, "stripes"), ("lorenz", {"samples": 3000}, "signal")],
)
def test_a_game_is_shown_at_a_pace_for_the_eye(tmp_path, world, length, shown):
    seconds, picture = last_picture(record(tmp_path / "bag", "random", make_world(world, **length)))
    assert seconds >= 5.9
    assert len(picture[shown].points) >= 12


def test_a_plain_robots_bag_shows_its_scan(shared):
    _, picture = last_picture(next((shared / "data").rglob("*tb3*/metadata.yaml")).parent)
    assert len(picture["scan"].points) > 100
    assert "turtle" in picture
