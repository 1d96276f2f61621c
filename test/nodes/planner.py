"""An agent whose place memory has a frame of its own, with one goal in it."""

from eca_ros import Agent, Intended, Motion
from eca_ros.enaction.explanation import Explanation

START = Motion(5.0, -3.0, 0.7)
GOAL = START.to_start((2.0, 1.0))
"""Two places ahead of the start, and one to the left."""


class Planner(Agent):
    pose = START

    def choose(self):
        return Intended(self.random.choice(["step", "turn_left", "turn_right"]))

    def assimilate(self, number, enacted):
        x, y, yaw = enacted.displacement
        size = self.coupling.place_size
        self.pose = self.pose.then(Motion(x / size, y / size, yaw))

    def explain(self):
        return Explanation(pose=self.pose, route=[GOAL], purpose="to eat")

    def knowledge(self):
        return {"places": [{"x": GOAL[0], "y": GOAL[1], "bundle": 0, "label": "eat", "value": 1}]}
