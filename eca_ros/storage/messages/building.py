"""The loop's objects as ROS messages, whether rclpy or rosbags supplies the message classes."""

from __future__ import annotations

import json
from array import array
from collections.abc import Callable, Iterable
from typing import Any

from eca_ros.enaction.agent import Agent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.loop import Decision, Run
from eca_ros.enaction.motion import quaternion
from eca_ros.enaction.world import Scene, World

Message = Any
"""An instance of a message class of either library; they have the same fields."""

_NOTHING = Enacted("")
_SCENE_EVERY = 256
_KNOWLEDGE_EVERY = 4096


def knowledge_is_due(step: int) -> bool:
    """Say when to record an agent's knowledge: eight times as its age doubles, then steadily.

    A report draws the remembered places from the last record before each step.
    """
    return step % min(1 << max(step.bit_length() - 4, 0), _KNOWLEDGE_EVERY) == 0


class Messages:
    """Builds messages.

    `types` gives the class for a name such as `std_msgs/msg/Header`. `adapt` turns an `array.array`
    into what that library keeps in a numeric field; rclpy takes it as it is.
    """

    def __init__(
        self, types: Callable[[str], Any], adapt: Callable[[Any], Any] = lambda numbers: numbers
    ) -> None:
        self._types = types
        self._adapt = adapt
        self._scene: Scene | None = None

    def header(self, nanoseconds: int, frame_id: str = "") -> Message:
        """Return a header with this stamp."""
        sec, nanosec = divmod(nanoseconds, 10**9)
        stamp = self._types("builtin_interfaces/msg/Time")(sec=sec, nanosec=nanosec)
        return self._types("std_msgs/msg/Header")(stamp=stamp, frame_id=frame_id)

    def quaternion(self, yaw: float) -> Message:
        """Return the rotation by `yaw` about the vertical."""
        x, y, z, w = quaternion(yaw)
        return self._types("geometry_msgs/msg/Quaternion")(x=x, y=y, z=z, w=w)

    def coupling(self, coupling: Coupling, body_id: str, *, uses_odometry: bool = False) -> Message:
        """Return a body's announcement of itself."""
        argument = self._types("eca_ros/msg/Argument")
        interactions = [
            self._types("eca_ros/msg/Interaction")(
                label=each.label,
                action=each.action,
                value=each.value,
                arguments=[argument(name=a.name, low=a.low, high=a.high) for a in each.arguments],
            )
            for each in coupling.interactions
        ]
        return self._types("eca_ros/msg/Coupling")(
            body_id=body_id,
            interactions=interactions,
            place_size=coupling.place_size,
            senses=coupling.senses,
            open=coupling.open,
            uses_odometry=uses_odometry,
        )

    def intended(
        self, intended: Intended, header: Message, body_id: str, run_id: str, step: int
    ) -> Message:
        """Return an intention addressed to one body."""
        return self._types("eca_ros/msg/IntendedInteraction")(
            header=header,
            body_id=body_id,
            run_id=run_id,
            step=step,
            label=intended.label,
            arguments=self._adapt(array("i", intended.arguments)),
        )

    def enacted(
        self, enacted: Enacted, header: Message, run_id: str, step: int, fault: str = ""
    ) -> Message:
        """Return a body's answer."""
        positions, displacements = [], []
        if enacted.position is not None:
            positions.append(self._vector("Point", *enacted.position))
        if enacted.displacement is not None:
            x, y, yaw = enacted.displacement
            displacements.append(
                self._types("geometry_msgs/msg/Transform")(
                    translation=self._vector("Vector3", x, y), rotation=self.quaternion(yaw)
                )
            )
        return self._types("eca_ros/msg/EnactedInteraction")(
            header=header,
            run_id=run_id,
            step=step,
            label=enacted.label,
            position=positions,
            displacement=displacements,
            fault=fault,
            **self._outcome(enacted),
        )

    def fault(self, fault: str, header: Message, run_id: str, step: int) -> Message:
        """Return a body's word that it cannot answer yet."""
        return self.enacted(_NOTHING, header, run_id, step, fault)

    def run(self, run: Run, header: Message, run_id: str, body_id: str = "") -> Message:
        """Return the record of how an agent started."""
        return self._types("eca_ros/msg/Run")(
            header=header,
            run_id=run_id,
            version=run.version,
            agent=run.agent,
            seed=run.seed,
            parameters=json.dumps(dict(run.parameters)),
            coupling=self.coupling(run.coupling, body_id),
            state=self._adapt(array("B", run.state)),
            learning=run.learning,
        )

    def decision(self, decision: Decision, header: Message, run_id: str) -> Message:
        """Return the record of one turn of the loop."""
        enacted = decision.enacted or _NOTHING
        return self._types("eca_ros/msg/Decision")(
            header=header,
            run_id=run_id,
            step=decision.step,
            intended=decision.intended.label,
            arguments=self._adapt(array("i", decision.intended.arguments)),
            interrupted=decision.enacted is None,
            enacted=enacted.label,
            position=self._floats(enacted.position or ()),
            displacement=self._floats(enacted.displacement or ()),
            explanation=decision.explanation.to_json(),
            **self._outcome(enacted),
        )

    def knowledge(self, agent: Agent, header: Message, run_id: str, step: int) -> Message:
        """Return what an agent has learned by this step."""
        return self._types("eca_ros/msg/Knowledge")(
            header=header, run_id=run_id, step=step, knowledge=json.dumps(agent.knowledge())
        )

    def truth(self, world: World, header: Message, run_id: str, step: int) -> Message:
        """Return a world's hidden state after a step; step 0 is the start."""
        pose, scores, scene = world.truth()
        with_scene = self.scene_is_due(scene, step)
        self._scene = scene
        return self._types("eca_ros/msg/Truth")(
            header=header,
            run_id=run_id,
            step=step,
            pose=self._floats(pose or ()),
            score_names=list(scores),
            scores=self._floats(scores.values()),
            scene=[self._scene_message(scene)] if with_scene else [],
            settings=json.dumps(world.settings()) if with_scene else "",
        )

    def scene_is_due(self, scene: Scene, step: int) -> bool:
        """Say whether a Truth holds the scene: when new, and now and then for late listeners."""
        return scene is not self._scene or step <= 1 or step % _SCENE_EVERY == 0

    def _scene_message(self, scene: Scene) -> Message:
        return self._types("eca_ros/msg/Scene")(
            kind=scene.kind,
            rows=list(scene.rows),
            cell_size=float(scene.cell_size),
            origin=self._floats(scene.origin),
        )

    def _outcome(self, enacted: Enacted) -> dict[str, Any]:
        return {
            "reward": self._floats(() if enacted.reward is None else (enacted.reward,)),
            "sensed": self._floats(enacted.sensed),
            "episode_ended": enacted.episode_ended,
        }

    def _vector(self, kind: str, x: float, y: float) -> Message:
        return self._types(f"geometry_msgs/msg/{kind}")(x=float(x), y=float(y), z=0.0)

    def _floats(self, numbers: Iterable[float]) -> Any:
        return self._adapt(array("d", numbers))
