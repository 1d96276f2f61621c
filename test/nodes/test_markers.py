"""What RViz is sent."""

import math

import pytest
from nodes import planner

from eca_ros import Motion, make_world
from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.world import Scene
from eca_ros.nodes.display.drawing import Drawing
from eca_ros.nodes.display.playback import Playback
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages.parsing import read_motion

pytestmark = pytest.mark.ros


def named(markers, name):
    return [marker for marker in markers if marker.ns == name and marker.action == marker.ADD]


def last_point(marker):
    pose = read_motion(marker.pose.position, marker.pose.orientation)
    return pose.to_start((marker.points[-1].x, marker.points[-1].y))


def test_places_and_the_plan_stay_put_as_the_body_moves_live_and_from_the_bag(graph):
    pictures = graph.listen("markers", "visualization_msgs/msg/MarkerArray")
    recorder = graph.start("recorder", bag="bag")
    graph.start("small_loop", rate=20)
    agent = graph.start("agent", agent=f"{planner.__file__}:Planner", wait_for_recorder=True)

    def drawn(name):
        markers = named((marker for picture in pictures for marker in picture.markers), name)
        return [marker for marker in markers if marker.header.frame_id != "base_link"]

    graph.until(lambda: drawn("plan") and drawn("places"))
    graph.spin(0.3)  # The pose of the last step before the reader came is not known.
    pictures.clear()
    graph.until(lambda: len(drawn("plan")) > 20 and drawn("places") and drawn("maze"))
    assert len({(plan.points[0].x, plan.points[0].y) for plan in drawn("plan")}) > 1
    for marker in drawn("plan") + drawn("places"):
        assert marker.header.frame_id == "odom"
        assert last_point(marker) == pytest.approx((2, 1), abs=1e-3)
    assert drawn("purpose")[0].text.strip() == "to eat"

    assert (agent.stop(), recorder.stop()) == (0, 0)
    playback, drawing = Playback(Bag(graph.folder / "bag"), ""), Drawing()
    list(playback.play(0))
    playback.draw(drawing)
    playback.draw_places(drawing)
    goal = make_world("small_loop").pose.to_start((2, 1))
    for name in ("plan", "places"):
        assert last_point(*named(drawing.markers, name)) == pytest.approx(goal, abs=1e-3)


@pytest.mark.parametrize("yaw", [0, math.pi / 2])
def test_captions_keep_to_their_own_lines_whichever_way_the_body_faces(yaw):
    drawing = Drawing()
    drawing.explanation(Explanation(bundles=[["a", "b"], ["c"]]), 0.5, Motion(1, 2, yaw))
    first, second = named(drawing.markers, "bundles")
    assert first.pose == second.pose
    # Text is centred, so it takes two more lines to go down by one.
    assert second.text.count("\n") == first.text.count("\n") + 2
    assert 0 < first.scale.x < first.scale.z


def test_only_the_walls_around_the_floor_are_drawn():
    drawing = Drawing()
    drawing.maze(Scene("arena", ("#" * 99,) * 49 + ("#" * 49 + "f" + "#" * 49,) + ("#" * 99,) * 49))
    centres = {(point.x, point.y) for point in drawing.markers[0].points}
    assert centres == {(x, y) for x in range(47, 52) for y in range(47, 52)}


@pytest.mark.parametrize("knowledge", ["", "{}", '{"places": 7}', '{"places": [{"x": "a"}]}'])
def test_knowledge_without_a_place_memory_draws_none(knowledge):
    drawing = Drawing()
    drawing.remembered_places(knowledge, 1.0, Motion())
    assert named(drawing.markers, "places") == []


def test_a_body_that_waits_for_readers_gives_its_agent_no_fault(graph):
    answers = graph.listen("enacted", "eca_ros/msg/EnactedInteraction")
    body = graph.start("small_loop", listeners=1)
    agent = graph.start("agent", steps=50)
    graph.says(body, "waiting for 1 readers")
    graph.says(agent, "waiting for a body")
    graph.listen("truth", "eca_ros/msg/Truth")
    graph.until(lambda: answers and answers[-1].step == 50)
    assert not any(answer.fault for answer in answers)
