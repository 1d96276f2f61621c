"""When a launch and its nodes end. XML has no words for this that every Humble parses.

A launch ends when one of our nodes refuses its input, or when a node with ECA_ROS_REQUIRED in its
environment exits. A node with ECA_ROS_DETACHED has left the terminal, so launch passes Ctrl-C on.
"""

import signal
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import EmitEvent, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnProcessExit, OnProcessStart, OnShutdown
from launch.events import matches_action
from launch.events.process import ProcessExited, ProcessStarted, SignalProcess

BAD_INPUT = 2

_REGISTERED = "eca_ros_lifetime"


def generate_launch_description() -> LaunchDescription:
    """Return the action that registers the event handlers."""
    return LaunchDescription([OpaqueFunction(function=_register)])


def _register(context: LaunchContext) -> list[object]:
    """Register them once, however many of the included files include this one."""
    if _REGISTERED in context.get_locals_as_dict():
        return []
    context.extend_globals({_REGISTERED: True})
    handlers = OnProcessStart(on_start=_started), OnProcessExit(on_exit=_exited)
    return [RegisterEventHandler(handler) for handler in handlers]


def _started(event: ProcessStarted, context: LaunchContext) -> object:
    if "ECA_ROS_DETACHED" not in (event.env or {}):
        return None
    interrupt = EmitEvent(
        event=SignalProcess(
            signal_number=signal.SIGINT, process_matcher=matches_action(event.action)
        )
    )
    if context.is_shutdown:
        return interrupt
    return RegisterEventHandler(OnShutdown(on_shutdown=[interrupt], handle_once=True))


def _exited(event: ProcessExited, context: LaunchContext) -> object:
    ours = any(Path(word).match("lib/eca_ros/*") for word in event.cmd)
    ends = "ECA_ROS_REQUIRED" in (event.env or {}) or (ours and event.returncode == BAD_INPUT)
    return Shutdown() if ends and not context.is_shutdown else None
