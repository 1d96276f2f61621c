"""Print docs/parameters.md from the dataclasses that declare the parameters."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from eca_ros import catalog
from eca_ros.enaction.parameters import Declaration, Parameters
from eca_ros.enaction.turtle import TurtleValues

VALUE_RANGE = TurtleValues.declarations()["step_value"].range
INTRODUCTION = f"""\
# Parameters of agents and worlds

Set one with `--set noise=0.1` on the command line, `make_world("small_loop", noise=0.1)` in Python,
`{{name: small_loop, noise: 0.1}}` in a sweep, or `--ros-args -p noise:=0.1` on a node. The value of
an interaction may be from {VALUE_RANGE}. The nodes' own parameters are in
[ROS 2](ros.md#nodes). `python scripts/parameters_page.py` prints this page.
"""


def table(declarations: Mapping[str, Declaration]) -> Iterator[str]:
    """Yield the values of interactions as a sentence, and the other parameters as a table."""
    values = {name: each for name, each in declarations.items() if name.endswith("_value")}
    if values:
        listed = ", ".join(f"`{name}={each.default:g}`" for name, each in values.items())
        yield f"The values of interactions: {listed}.\n"
    if rest := [(name, each) for name, each in declarations.items() if name not in values]:
        yield "| name and default | range | meaning |\n|---|---|---|"
        for (limits, meaning), alike in itertools.groupby(
            rest, key=lambda row: (row[1].range, row[1].description)
        ):
            names = ", ".join(f"`{name}={json.dumps(each.default)}`" for name, each in alike)
            yield f"| {names} | {limits} | {meaning} |"
        yield ""


def sections(kinds: Mapping[str, type[Parameters]]) -> Iterator[str]:
    """Yield a section for each set of parameters, headed by the names that share it."""
    sharing = defaultdict(list)
    for name, kind in kinds.items():
        sharing[kind].append(f"`{name}`")
    for kind, names in sharing.items():
        if declarations := kind.declarations():
            yield f"### {', '.join(names)}\n"
            base = next((each for each in kind.__mro__[1:] if each in sharing), None)
            if base and (shared := base.declarations()) and shared.items() < declarations.items():
                yield f"These add to those of {sharing[base][0]}.\n"
                declarations = {k: v for k, v in declarations.items() if k not in shared}
            yield from table(declarations)


def presets() -> Iterator[str]:
    """Yield what each world's name sets. The tasks are told by how they differ from `goal`."""
    yield "### What a world's name presets\n"
    yield "Any other maze sets at most the `map` of its name.\n"
    goal = catalog.WORLDS["goal"].parameters
    for name, (_, preset) in catalog.WORLDS.items():
        if preset and preset != {"map": name}:
            shared = goal if name != "goal" and goal.keys() <= preset.keys() else {}
            parts = ["those of `goal`"] * bool(shared)
            parts += [f"`{k}={v}`" for k, v in preset.items() if (k, v) not in shared.items()]
            yield f"- `{name}`: {', '.join(parts)}"


def page() -> Iterator[str]:
    """Yield the page in pieces."""
    yield INTRODUCTION
    yield "## Agents\n"
    yield from sections({name: catalog.agent_class(name).Parameters for name in catalog.AGENTS})
    yield "## Worlds\n"
    worlds = [*catalog.WORLDS, "gym:ID"]
    yield from sections({name: catalog.world_class(name)[0].Parameters for name in worlds})
    yield from presets()


if __name__ == "__main__":
    print("\n".join(page()))
