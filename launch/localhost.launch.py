"""Include this first: whatever starts after it cannot be discovered from another machine."""

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction, SetEnvironmentVariable, UnsetEnvironmentVariable

from eca_ros.nodes.support.discovery import confined


def generate_launch_description() -> LaunchDescription:
    """Return the action that changes the environment."""
    return LaunchDescription([OpaqueFunction(function=_confine)])


def _confine(context: LaunchContext) -> list[object]:
    given = dict(context.environment)
    wanted = confined(given)
    return [
        *(UnsetEnvironmentVariable(name) for name in given.keys() - wanted.keys()),
        *(SetEnvironmentVariable(*item) for item in wanted.items() - given.items()),
    ]
