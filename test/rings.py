"""A ring of places with a body of any build, for the bodies that the grid world does not offer."""

import cmath
import math
import random
from dataclasses import dataclass

from eca_ros import Coupling, Enacted, Interaction, Motion, make_agent
from eca_ros.enaction.loop import live
from eca_ros.enaction.world import World
from eca_ros.worlds.maze.loops import random_loop
from eca_ros.worlds.maze.scoring import Settling
from eca_ros.worlds.relabelled import Relabelled


@dataclass(frozen=True)
class Build:
    """Lengths are in steps, and angles in degrees."""

    ring: str | int = "square"
    """A random loop of squares or of hexagons, or the number of sides of a regular polygon."""
    turn: float = 90
    turns: tuple = (1, -1)
    feelers: tuple | None = None
    """Their angles; by default ahead and one turn to each side."""
    step: float = 1.0
    place_size: float = 1.0
    values: tuple = (10, -10, -3, -1, -1)
    """Of a step, a bump, a turn, and feeling empty space and a wall."""
    noise: float = 0.0
    flips: float = 0.0
    bias: float = 0.0
    face: float = 1.0
    """The distance at which a wall is reported."""
    creep: float = 0.0
    """The most that a bump is reported to move the body."""
    placed: tuple = ("step", "bump", "turn", "empty", "wall")
    """The kinds of interaction that come with a position."""
    backward: bool = False
    extras: tuple = ()
    """Further actions, each as the values of outcomes that come by chance."""


BUILDS = {
    "turns of 15 degrees": Build(24, turn=15),
    "turns of 30 degrees": Build(turn=30),
    "turns of 45 degrees": Build(turn=45),
    "turns of 72 degrees": Build(5, turn=72),
    "turns of 120 degrees": Build(3, turn=120),
    "left turns only": Build(turns=(1,)),
    "an about-turn too": Build(turns=(1, -1, 2)),
    "hexagons, feelers at 90 degrees": Build("hexagon", turn=60, feelers=(0, 90, -90)),
    "a front feeler only": Build(feelers=(0,)),
    "no front feeler": Build(feelers=(90, -90)),
    "feelers all round": Build(feelers=(0, 45, 90, 180, -90, -45)),
    "places of 0.35": Build(step=0.35, place_size=0.35),
    "steps of half a place": Build(step=0.5),
    "steps of two places": Build(step=2),
    "values times 100": Build(values=(1000, -1000, -300, -100, -100)),
    "free turns and feelings": Build(values=(1, -1, 0, 0, 0)),
    "all values negative": Build(values=(-1, -21, -14, -12, -12)),
    "a mild bump, a painful wall": Build(values=(10, -2, -3, -1, -8)),
    "position noise of 0.2": Build(noise=0.2),
    "odometry 15% over": Build(bias=0.15),
    "odometry 15% under": Build(bias=-0.15),
    "walls' faces, creeping bumps": Build(face=0.5, creep=0.25, noise=0.03),
    "positions for walls only": Build(face=0.5, placed=("bump", "wall")),
    "a backward step too": Build(backward=True),
    "useless actions": Build(extras=((0,), (1,), (-50,), (-1, -1), (5, -8))),
}


def places(ring, seed):
    if isinstance(ring, str):
        maze = random_loop(seed, hexagonal=ring == "hexagon")
        return [complex(*maze.centre(cell)) for cell in maze.ring]
    length = math.ceil(12 / ring) + seed % 2
    steps = [cmath.rect(1, math.tau * side / ring) for side in range(ring) for _ in range(length)]
    return [sum(steps[:count], 0j) for count in range(len(steps))]


class Ring(World):
    def __init__(self, build, seed):
        super().__init__(seed=seed)
        self.build, self.places, self.random = build, places(build.ring, seed), random.Random(seed)
        self.place, self.left = self.random.randrange(len(self.places)), None
        self.degrees = build.turn * self.random.randrange(360)
        self.time, self.bumps, self.feelings = 0, 0, []
        self.settling = Settling(len(self.places), 0)
        step, bump, turn, empty, wall = build.values
        actions = {f"go {a}": {"step": step, "bump": bump} for a in (0, 180)[: 1 + build.backward]}
        actions |= {f"turn {turns * build.turn}": {"turn": turn} for turns in build.turns}
        feelers = (0, build.turn, -build.turn) if build.feelers is None else build.feelers
        actions |= {f"feel {angle}": {"empty": empty, "wall": wall} for angle in feelers}
        actions |= {f"extra {n}": dict(enumerate(values)) for n, values in enumerate(build.extras)}
        self.actions = actions
        self.coupling = Coupling(
            [Interaction(f"{a} {o}", a, value) for a in actions for o, value in actions[a].items()],
            place_size=build.place_size,
        )

    def enact(self, intended):
        action, build = self.coupling.resolve(intended).action, self.build
        verb, degrees = action.split()[0], float(action.split()[1])
        bearing, ahead = cmath.rect(1, math.radians(degrees)), self.toward(degrees)
        self.time += 1
        self.feelings.append(verb == "feel")
        shift, yaw = 0j, 0.0
        if verb == "turn":
            self.degrees += degrees
            outcome, bearing, yaw = "turn", 0j, math.radians(degrees)
        elif verb == "feel":
            outcome = "wall" if (ahead is None) != (self.random.random() < build.flips) else "empty"
        elif verb == "go":
            outcome = self.go(ahead)
            shift = bearing * (build.creep * self.random.random() if ahead is None else 1)
        else:
            outcome = self.random.choice(list(self.actions[action]))
        position = self.blurred(bearing * (build.face if outcome in {"bump", "wall"} else 1))
        yaw = self.random.gauss(yaw * (1 + build.bias), build.noise)
        motion = Motion(*self.blurred(shift * (1 + build.bias)), yaw)
        return Enacted(f"{action} {outcome}", position if outcome in build.placed else None, motion)

    def toward(self, degrees):
        point = self.places[self.place] + cmath.rect(1, math.radians(self.degrees + degrees))
        return next((n for n, place in enumerate(self.places) if abs(place - point) < 0.2), None)

    def go(self, ahead):
        if ahead in {None, self.left}:
            self.settling.restart(self.time)
        else:
            self.settling.step(self.time)
        if ahead is None:
            self.bumps += 1
            return "bump"
        self.left, self.place = self.place, ahead
        return "step"

    def blurred(self, point):
        noise, step = self.build.noise, self.build.step
        return tuple(step * self.random.gauss(each, noise) for each in (point.real, point.imag))

    def scores(self):
        return {
            "settled": not math.isnan(self.settling.settled_at(self.time)),
            "bumps": self.bumps,
            "last_feelings": sum(self.feelings[-100:]),
        }


def ring_scores(build, seed, steps=1000):
    world = Relabelled(Ring(build, seed), seed)
    list(live(make_agent("eca", world.coupling, seed=seed), world, steps))
    return world.scores()
