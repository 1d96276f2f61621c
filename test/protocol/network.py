"""An agent and a body with a bad network between them, in simulated time."""

import heapq
import itertools
import random
from collections import Counter
from contextlib import suppress

from eca_ros import Coupling, Enacted, InputError, Interaction, Motion, make_agent
from eca_ros.protocol.agent import AgentSide
from eca_ros.protocol.body import BodySide
from eca_ros.protocol.odometry import StampedPose
from eca_ros.protocol.wire import REPEAT, Announcement, Reply

COUPLING = Coupling(
    [Interaction("go", "go", 1), Interaction("stuck", "go", -1), Interaction("turn", "turn", 0)]
)


class Network:
    """Loses, delays, reorders and doubles whatever is sent through it."""

    def __init__(self, seed, loss=0.0, delay=0.0, doubling=0.0):
        self.random = random.Random(seed)
        self.loss, self.delay, self.doubling = loss, delay, doubling
        self.now = 0.0
        self.agents, self.bodies = [], []
        self.asleep = set()
        """The nodes that neither run nor hear anything."""
        self.enactions = Counter()
        """How often each (run_id, step) was started, by any body."""
        self.truth = {}
        """What each (run_id, step) really gave."""
        self._events, self._order = [], itertools.count()

    def after(self, seconds, action):
        heapq.heappush(self._events, (self.now + seconds, next(self._order), action))

    def every(self, seconds, node, action):
        def beat():
            if node.alive:
                if node not in self.asleep:
                    action()
                self.after(seconds, beat)

        self.after(seconds, beat)

    def send(self, nodes, method, message, *, latched=False):
        for node in nodes:
            for _ in range(1 + (self.random.random() < self.doubling)):
                if latched or self.random.random() >= self.loss:
                    delay = 0.001 + self.random.random() * (0 if latched else self.delay)
                    self.after(delay, lambda node=node: self._deliver(node, method, message))

    def run(self, seconds, until=lambda: False):
        end = self.now + seconds
        while self._events and self._events[0][0] <= end:
            self.now, _, action = heapq.heappop(self._events)
            action()
            if until():
                return True
        self.now = end
        return False

    def _deliver(self, node, method, message):
        if node.alive and node not in self.asleep:
            with suppress(InputError):
                getattr(node, method)(message)


class AgentEnd:
    def __init__(self, network, seed=0):
        self.network, self.alive, self.side = network, True, None
        self.agent = make_agent("random", COUPLING, seed=seed)
        self.decisions, self.runs = [], []
        network.agents.append(self)
        network.every(REPEAT, self, self.advance)
        for body in network.bodies:
            if body.alive:
                network.send([self], "receive_announcement", body.announcement, latched=True)

    @property
    def enacted(self):
        return self.side.enacted if self.side else 0

    def begin(self, run_id):
        self.runs.append(run_id)

    def send(self, request):
        self.network.send(self.network.bodies, "receive", request)

    def record(self, decision):
        self.decisions.append((self.runs[-1], decision))

    def receive_announcement(self, body):
        if self.side is None:
            self.side = AgentSide(self.agent, body, self)
        self.side.receive_announcement(body, self.network.now)
        self.advance()

    def receive_reply(self, reply):
        if self.side:
            self.side.receive_reply(reply, self.network.now)
            self.advance()

    def receive_odometry(self, sample):
        if self.side:
            self.side.receive_odometry(sample)
            self.advance()

    def advance(self):
        if self.side:
            self.side.advance(self.network.now)


class BodyEnd:
    """A body whose interactions take `ticks` turns of its control loop."""

    TICK = 0.05

    def __init__(self, network, *, ticks=0, uses_odometry=False):
        self.network, self.alive, self.ticks = network, True, ticks
        self.side, self.uses_odometry = BodySide(COUPLING), uses_odometry
        self.pose, self.stamp, self.left = Motion(), 0, 0
        self.moved_ticks = 0
        network.bodies.append(self)
        network.every(self.TICK, self, self.tick)
        network.every(REPEAT, self, self.announce)
        self.announce()

    @property
    def announcement(self):
        return Announcement(self.side.id, COUPLING, self.uses_odometry)

    def announce(self):
        if self.side.must_announce:
            self.side.must_announce = False
            listeners = self.network.agents + self.network.bodies
            self.network.send(listeners, "receive_announcement", self.announcement, latched=True)

    def receive_announcement(self, body):
        self.side.receive_announcement(body.id, self.network.now)

    def receive(self, request):
        now = self.network.now
        if reply := self.side.receive(request, now):
            self.reply(reply)
        if self.side.pending != request:
            return
        if self.side.start(now):
            self.network.enactions[self.side.pending[1:3]] += 1
            self.left = self.ticks
            if not self.left:
                self.finish()
        elif self.side.trouble(now):
            self.reply(Reply(request.run_id, request.step, 0, None, self.side.trouble(now)))

    def tick(self):
        if self.side.proceed(self.network.now):
            self.moved_ticks += 1
            self.left -= 1
            if not self.left:
                self.finish()
        self.publish_pose(self.new_stamp())

    def finish(self):
        request, chance = self.side.pending, self.network.random
        action = COUPLING.by_label[request.intended.label].action
        label = "turn" if action == "turn" else chance.choice(["go", "stuck"])
        motion = Motion(chance.uniform(0.1, 1), chance.uniform(-0.3, 0.3), chance.uniform(-3, 3))
        enacted = Enacted(label, displacement=motion).canonical()
        self.network.truth[request[1:3]] = enacted
        self.pose = self.pose.then(enacted.displacement)
        stamp = self.new_stamp()
        self.reply(self.side.answer(Enacted(label) if self.uses_odometry else enacted, stamp))
        self.publish_pose(stamp)

    def new_stamp(self):
        self.stamp = max(round(self.network.now * 1e9), self.stamp + 1)
        return self.stamp

    def reply(self, reply):
        self.network.send(self.network.agents, "receive_reply", reply)

    def publish_pose(self, stamp):
        if self.uses_odometry:
            self.network.send(
                self.network.agents, "receive_odometry", StampedPose(stamp, self.pose)
            )
