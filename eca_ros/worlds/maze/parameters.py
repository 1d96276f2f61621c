"""The parameters that every maze shares."""

from __future__ import annotations

from dataclasses import dataclass

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import parameter
from eca_ros.enaction.turtle import TurtleValues, value_parameter


@dataclass(frozen=True)
class GridParameters(TurtleValues):
    """The maze, the body and its faults."""

    map: str = parameter("small_loop", "A built-in or a generated map's name, or a text file.")
    cells: int = parameter(
        0,
        "About how many cells of floor a generated maze or hall has; 0 for its usual size.",
        low=0,
        high=100_000,
    )
    start: str = parameter(
        "", "ROW,COLUMN,HEADING, or `random` for a pose drawn from the seed; empty for the map's."
    )
    noise: float = parameter(
        0.0,
        "The share of feelings that are wrong, and the deviation of a Gaussian error on every "
        "position and motion, in places and radians.",
        low=0,
        high=1,
    )
    feel_error: float = parameter(
        0.0, "The share of feelings that are wrong, with no error in geometry.", low=0, high=1
    )
    slip: float = parameter(
        0.0, "The share of steps that are reported but not made.", low=0, high=1
    )
    place_size: float = parameter(1.0, "The length of a step.", low=1e-3, high=1e3)
    spatial: bool = parameter(True, "Whether positions and motions are reported at all.")
    feelers: str = parameter("all", "The sides that can feel.", choices=("all", "front", "none"))
    reach: float = parameter(
        1.0,
        "The distance, in places, at which a feeling or a bump is reported; 0.5 is a wall's face.",
        low=0,
        high=1.5,
    )
    step_bias: float = parameter(
        0.0, "The share by which odometry overstates a step.", low=-0.9, high=1
    )
    turn_bias: float = parameter(
        0.0, "The share by which odometry overstates a turn.", low=-0.9, high=1
    )
    drift: float = parameter(
        0.0, "The degrees to the left that odometry adds to a step.", low=-45, high=45
    )
    turn: float = parameter(
        0.0,
        "The degrees of a turn, for a body that moves freely; 0 keeps it to the cells' centres.",
        low=0,
        high=179,
    )
    stride: float = parameter(0.8, "A free body's step, in cells.", low=0.05, high=1)
    eat_value: float = value_parameter(20.0, "stepping onto food")
    feel_food_value: float = value_parameter(-1.0, "feeling food on any side")
    hurt_value: float = value_parameter(-100.0, "stepping onto harm")
    feel_harm_value: float = value_parameter(-1.0, "feeling harm on any side")
    look: bool = parameter(False, "Whether the body can look for food. With prey it always can.")
    look_value: float = value_parameter(-1.0, "a look, whatever it sees")
    prey_moves: float = parameter(
        0.8, "The chance that prey tries a random neighbour after an interaction.", low=0, high=1
    )
    carried: bool = parameter(False, "Whether a goal sends the body to a random pose.")
    bodies: int = parameter(1, "How many turtles share the maze.", low=1, high=100)
    regrow: int = parameter(40, "The interactions after which eaten food is back.", low=0)
    swap_map: str = parameter("", "The map that replaces the first; empty for none.")
    swap_at: int = parameter(1000, "The interactions after which the map is replaced.", low=1)
    swap_every: int = parameter(
        0, "The interactions between further swaps, back and forth; 0 for none.", low=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.swap_every and not self.swap_map:
            raise InputError("swap_every needs a map to swap with; set swap_map too")
        if self.swap_map and self.bodies > 1:
            raise InputError("a maze with several bodies cannot be swapped; set bodies or swap_map")
