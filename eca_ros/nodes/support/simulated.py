"""Any world of the catalog as a body node."""

from __future__ import annotations

import functools
from dataclasses import asdict, dataclass

from eca_ros import catalog
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.stream import consumed
from eca_ros.enaction.world import World
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.body_link import BodyLink
from eca_ros.nodes.display.drawing import Drawing
from eca_ros.nodes.display.markers import Layer, MarkerTopic
from eca_ros.nodes.status import WARN, Condition, steady_timer
from eca_ros.nodes.support import topics
from eca_ros.nodes.support.pose import PoseTopics
from eca_ros.nodes.support.rate_limiter import RateLimiter
from eca_ros.nodes.support.truth import TruthTopic
from eca_ros.protocol.wire import GAME_OVER
from eca_ros.worlds.maze.grid import GridWorld

_ODOMETRY_PERIOD = 0.1


@dataclass(frozen=True)
class WorldNodeParameters(Parameters):
    """What every simulated body takes, beside its world's own parameters."""

    world: str = parameter(
        "", "A name from the catalog, a map, a CSV file, gym:ID or file.py:Class."
    )
    seed: int = parameter(0, "The world's seed.", low=0, high=catalog.MAX_SEED)
    rate: float = parameter(
        0.0, "Interactions a second, or a signal's samples; 0 for full speed.", low=0, high=1e6
    )
    listeners: int = parameter(0, "Begin only once `truth` has this many readers.", low=0)


class SimulatedBody(BaseNode):
    """Enacts intentions in a world, and publishes what there is to see of it."""

    def __init__(self, name: str, first: SimulatedBody | None = None, number: int = 0) -> None:
        super().__init__(name, **(first.beside(number) if first else {}))
        self._first = first
        self._limiter = RateLimiter(self, 0.0)
        preset = {"rate": first.given.rate} if first else {}
        self.given: WorldNodeParameters = self.settings.read(
            WorldNodeParameters, {"world": name, **preset}, live={"rate": self._limiter.set_rate}
        )
        self._limiter.set_rate(self.given.rate)
        self.world: World = first.world.others[number - 1] if first else self._make_world()
        world = self.world
        self._clock_now = self.get_clock().now
        self._stamp = 0
        self._run_id: str | None = None
        self._view: tuple[float, ...] = ()
        self._shown_pose = world.pose
        self._truth = TruthTopic(self, world, self.given.listeners)
        self._pose = None if world.pose is None else PoseTopics(self)
        self._number = topics.message_type("std_msgs/msg/Float64")
        self._stream = None
        if world.coupling.senses:
            self._stream = self.create_publisher(self._number, "stream", topics.RECORD)
        MarkerTopic(
            self,
            Layer(lambda drawing: drawing.maze(world.scene), lambda: world.scene),
            Layer(self._draw_body, lambda: (self._shown_pose, self._view)),
        )
        # Odometry gives every interaction a displacement, so it suits only a world that does too.
        self._uses_odometry = isinstance(world, GridWorld) and world.parameters.spatial
        if self._pose is not None:
            steady_timer(self, _ODOMETRY_PERIOD, self._publish_pose)
        self._announcer = steady_timer(self, _ODOMETRY_PERIOD, self._announce_when_ready)
        self._announce_when_ready()
        if not first:
            self.companions = [SimulatedBody(name, self, n + 1) for n in range(len(world.others))]

    def condition(self) -> Condition:
        """Return how the link to the agent is."""
        if not self._announcer.is_canceled():
            return Condition(WARN, self._truth.waiting() or "starting")
        return self._link.condition()

    def close(self) -> None:
        """Let the last truth arrive."""
        self._truth.close()
        for companion in self.companions:
            companion.close()

    def _make_world(self) -> World:
        kind, preset = catalog.world_class(self.given.world)
        parameters = self.settings.read(kind.Parameters, preset)
        self.settings.refuse_unknown()
        return catalog.make_world(self.given.world, seed=self.given.seed, **asdict(parameters))

    def _announce_when_ready(self) -> None:
        if self._truth.waiting():
            return
        self._announcer.cancel()
        world, odometry = self.world, self._uses_odometry
        self._link = BodyLink(
            self, world.coupling, self._enact, uses_odometry=odometry, status=self.status
        )
        self._link.report(GAME_OVER if world.finished else "")

    def _enact(self, intended: Intended) -> None:
        request = self._link.pending
        assert request is not None  # noqa: S101
        if request.run_id != self._run_id:
            self._run_id = request.run_id
            self._truth.publish(self._new_stamp(), request.run_id, 0)
        try:
            enacted = self.world.enact(intended).canonical()
        except InputError as error:
            # The intention fitted the coupling, so the world itself is at fault.
            (self._first or self).fail(error)
            return
        arrived = self._arrived(intended, enacted) if self._stream is not None else ()
        if not self._limiter.period:
            self._publish_step(enacted, request.step, arrived)
            return
        # Each sample of a signal has its own tick.
        early = arrived[:-1] if self.world.coupling.senses == "signal" else ()
        samples = [functools.partial(self._publish_stream, (sample,)) for sample in early]
        last = functools.partial(self._publish_step, enacted, request.step, arrived[len(early) :])
        self._limiter.add([*samples, last])

    def _arrived(self, intended: Intended, enacted: Enacted) -> tuple[float, ...]:
        """Return what is new in the stream. The stripe game senses its whole view each time."""
        if self.world.scene.kind != "stripes":
            return enacted.sensed
        kept = len(self._view) - consumed(intended, len(self._view))
        self._view = enacted.sensed
        return enacted.sensed[kept:]

    def _publish_step(self, enacted: Enacted, step: int, arrived: tuple[float, ...]) -> None:
        stamp = self._new_stamp()
        self._shown_pose = self.world.pose
        answer = enacted._replace(displacement=None) if self._uses_odometry else enacted
        self._link.answer(answer, stamp)
        if self._pose is not None and enacted.displacement is not None:
            self._pose.move(enacted.displacement)
            self._publish_pose(stamp)
        self._truth.publish(stamp, self._run_id or "", step)
        self._publish_stream(arrived)
        if self.world.finished:
            self._link.report(GAME_OVER)

    def _new_stamp(self) -> int:
        """Return a stamp after all before it, even on a stopped clock: the agent orders by them."""
        self._stamp = max(self._clock_now().nanoseconds, self._stamp + 1)
        return self._stamp

    def _publish_pose(self, stamp: int = 0) -> None:
        if self._pose is not None and self._shown_pose is not None:
            self._pose.publish(stamp or self._new_stamp(), self._shown_pose)

    def _publish_stream(self, numbers: tuple[float, ...]) -> None:
        if numbers and self._stream is not None and self._stream.get_subscription_count():
            for number in numbers:
                self._stream.publish(self._number(data=number))

    def _draw_body(self, drawing: Drawing) -> None:
        if self._shown_pose is not None:
            drawing.turtle(self._shown_pose, self.world.coupling.place_size)
        if self._view:
            drawing.stripes(self._view)


def run_world(name: str) -> int:
    """Run a node of this name, whose `world` parameter defaults to that name too."""
    return run(lambda: SimulatedBody(name), name)
