"""Robots that learn from their own interactions: ECA and EEL, with or without ROS 2."""

import pkgutil

# The generated `eca_ros.msg` may be installed apart from these sources.
__path__ = pkgutil.extend_path(__path__, __name__)
__version__ = "0.2.0"

from eca_ros.catalog import load_agent, make_agent, make_world, save_agent
from eca_ros.enaction.agent import Agent, StatefulAgent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.explanation import Explanation, Place, Proposal
from eca_ros.enaction.interaction import Argument, Enacted, Intended, Interaction
from eca_ros.enaction.loop import Decision, live, together, trace
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.state import Transient
from eca_ros.enaction.world import Scene, World

__all__ = [
    "Agent",
    "Argument",
    "Coupling",
    "Decision",
    "Enacted",
    "Explanation",
    "InputError",
    "Intended",
    "Interaction",
    "Motion",
    "Parameters",
    "Place",
    "Proposal",
    "Scene",
    "StatefulAgent",
    "Transient",
    "World",
    "live",
    "load_agent",
    "make_agent",
    "make_world",
    "parameter",
    "save_agent",
    "together",
    "trace",
]
