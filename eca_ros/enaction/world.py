"""The body's side of the loop, where the body is simulated."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple

from eca_ros.enaction import parameters as _parameters
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.motion import Motion, Point


@dataclass(frozen=True)
class Scene:
    """What a world looks like, for displays.

    `rows` is the floor from top to bottom, with `#` for a wall. In the scene's frame x points right
    and y up, and `origin` is the centre of the bottom left cell.
    """

    kind: str = ""
    """`grid`, `arena` (a floor that is no grid of places), `stripes`, `coverage`, or empty."""
    rows: tuple[str, ...] = ()
    cell_size: float = 1.0
    origin: Point = (0.0, 0.0)

    def centre(self, row: int, column: int) -> Point:
        """Return the centre of a cell in the scene's frame."""
        return (
            self.origin[0] + column * self.cell_size,
            self.origin[1] + (len(self.rows) - 1 - row) * self.cell_size,
        )

    def cell(self, point: Point) -> tuple[int, int]:
        """Return the row and column of the cell that holds a point."""
        return (
            len(self.rows) - 1 - round((point[1] - self.origin[1]) / self.cell_size),
            round((point[0] - self.origin[0]) / self.cell_size),
        )


class Truth(NamedTuple):
    """A world's hidden state after a step: for scores and displays, never for agents."""

    pose: Motion | None
    scores: Mapping[str, float]
    scene: Scene


class World(ABC):
    """A simulated body in its surroundings. A new world sets `coupling` and defines `enact`."""

    Parameters: ClassVar[type[_parameters.Parameters]] = _parameters.Parameters

    coupling: Coupling
    scene = Scene()
    """Replaced, never altered, when the surroundings change."""
    pose: Motion | None = None
    """The body's true pose in the scene, where it has one."""
    endless = True
    """False for a game that has a length of its own."""
    finished = False
    """True once such a game is over."""
    others: Sequence[World] = ()
    """Further bodies in the same surroundings, each for an agent of its own: see `together`."""

    def __init__(self, *, seed: int = 0, parameters: _parameters.Parameters | None = None) -> None:
        self.name = type(self).__name__
        self.seed = seed
        self.parameters = parameters or self.Parameters()

    @abstractmethod
    def enact(self, intended: Intended) -> Enacted:
        """Try the action of `intended`. A bad intention raises `InputError` and changes nothing."""

    def advance(self, intended: Intended) -> Enacted | None:
        """Go on with `intended` for a moment, and return None if it takes longer than that."""
        return self.enact(intended)

    def wait(self) -> None:  # noqa: B027
        """Let such a moment pass with nothing intended."""

    def scores(self) -> dict[str, float]:
        """Return the run's scores as they stand now; NaN for one that has no value yet."""
        return {}

    def truth(self) -> Truth:
        """Return the hidden state."""
        return Truth(self.pose, self.scores(), self.scene)

    def settings(self) -> dict[str, Any]:
        """Return what `make_world` needs to make this world again."""
        return {"world": self.name, "seed": self.seed, "parameters": asdict(self.parameters)}
