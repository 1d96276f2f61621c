import json
import math
import random

import pytest

pytestmark = pytest.mark.ros


def feed(graph, publisher, messages):
    for number, message in enumerate(messages):
        publisher.publish(message)
        if number % 10 == 0:
            graph.spin(0.01)


def test_a_wheel_that_slows_and_then_stops_is_two_kinds_of_surprise(graph):
    from sensor_msgs.msg import JointState

    node = graph.start("discover", topic="joint_states", field="velocity[1]")
    forecasts = graph.listen("discover/forecast", "eca_ros/msg/Cycle")
    surprises = graph.listen("discover/surprise", "eca_ros/msg/Cycle")
    wheel = graph.publisher("joint_states", "sensor_msgs/msg/JointState", 5000, readers=1)
    graph.until(lambda: graph.node.count_publishers("discover/surprise"))
    graph.spin(0.5)

    def turn(period, turns):
        speeds = [1 - math.cos(2 * math.pi * n / period) for n in range(period * turns)]
        feed(graph, wheel, [JointState(velocity=[0.0, speed]) for speed in speeds])

    turn(20, 40)
    graph.until(lambda: len(forecasts) >= 35)
    assert not surprises
    assert forecasts[-1].next_in > forecasts[-1].tolerance > 0
    turn(28, 20)
    graph.until(lambda: any(not each.missing for each in surprises))
    assert all(each.unexpected and each.late > 0 for each in surprises)
    feed(graph, wheel, [JointState(velocity=[0.0, 0.0])] * 60 + [JointState()] * 40)
    graph.until(lambda: surprises[-1].missing and surprises[-1].sample > forecasts[-1].sample + 28)
    assert node.stop() == 0


def test_the_patterns_of_a_topic_of_strings_are_published(graph):
    from std_msgs.msg import String

    graph.start("discover", topic="events")
    heard = graph.listen("discover/patterns", "eca_ros/msg/Knowledge")
    events = graph.publisher("events", "std_msgs/msg/String", 5000, readers=1)
    graph.spin(0.5)
    chance, routine = random.Random(0), ["dock", "charge", "undock"]
    words = [w for _ in range(60) for w in (*routine, *chance.choices("abcdef", k=5))]
    feed(graph, events, [String(data=word) for word in words])
    graph.until(lambda: heard and heard[-1].step > 400)
    assert json.loads(heard[-1].knowledge)["patterns"][0]["pattern"] == routine


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "topic:=NAME"),
        ({"topic": "a b"}, "not a topic"),
        ({"topic": "v", "field": "w"}, "field"),
    ],
)
def test_bad_input_is_named(graph, settings, cause):
    from geometry_msgs.msg import Vector3

    publisher = graph.publisher("v", "geometry_msgs/msg/Vector3")
    node = graph.start("discover", **settings)
    graph.until(lambda: publisher.publish(Vector3()) or not node.running)
    assert node.wait() == 2
    assert cause in node.output
