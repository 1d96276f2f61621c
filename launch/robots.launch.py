"""Several simulated TurtleBots in one room, each with its own agent, in sim/robot1 and so on.

It takes the other arguments of turtlebot_sim.launch.xml too, and ends when the first agent does.
"""

from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
)
from launch.launch_description_sources import AnyLaunchDescriptionSource

from eca_ros.enaction.loop import body_namespace


def generate_launch_description() -> LaunchDescription:
    """Return the arguments, and the action that starts the robots."""
    return LaunchDescription(
        [
            DeclareLaunchArgument("bodies", default_value="3", description="How many robots."),
            DeclareLaunchArgument("map", default_value="random_flat", description="The room."),
            DeclareLaunchArgument("namespace", default_value="sim", description="Of all robots."),
            OpaqueFunction(function=_first),
        ]
    )


def _include(file: str, **arguments: str) -> IncludeLaunchDescription:
    source = AnyLaunchDescriptionSource(str(Path(__file__).with_name(file)))
    return IncludeLaunchDescription(source, launch_arguments=arguments.items())


def _first(context: LaunchContext) -> list[object]:
    """Start the room with its first robot. That declares the arguments which the others share."""
    parent = context.launch_configurations["namespace"]
    first = _include("turtlebot_sim.launch.xml", namespace=f"{parent}/{body_namespace(0)}")
    return [first, OpaqueFunction(function=_others, args=[parent])]


def _others(context: LaunchContext, parent: str) -> list[object]:
    given = context.launch_configurations
    seed, saved = int(given["seed"]), Path(given["state_file"])
    return [
        GroupAction(
            [
                _include(
                    "turtlebot.launch.xml",
                    namespace=f"{parent}/{name}",
                    agent_half="true",
                    recorder="false",
                    seed=str(seed ^ (number << 32)),
                    state_file=str(saved.with_stem(f"{saved.stem}-{name}")) if saved.name else "",
                )
            ]
        )
        for number in range(1, int(given["bodies"]))
        for name in [body_namespace(number)]
    ]
