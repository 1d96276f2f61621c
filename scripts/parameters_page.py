"""Print docs/parameters.md from the dataclasses that declare the parameters."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from eca_ros import catalog
from eca_ros.enaction.parameters import Parameters

INTRODUCTION = """\
# Parameters of agents and worlds

Each name below works in four places:

| where | example |
|---|---|
| Python | `make_world("small_loop", noise=0.1)` |
| `eca demo`, `eca run` | `--set noise=0.1`, or in full `--set world.noise=0.1` |
| a sweep file | `{name: small_loop, noise: 0.1}` |
| a node | `--ros-args -p noise:=0.1` |

A misspelt name or a value out of range stops the run before it starts. The nodes' own parameters
are in [ROS 2](ros.md). `python scripts/parameters_page.py` prints this page.
"""


def tables(kinds: Mapping[str, type[Parameters]]) -> Iterator[str]:
    """Yield a section for each set of parameters, headed by the names that share it."""
    sharing = defaultdict(list)
    for name, kind in kinds.items():
        sharing[kind].append(f"`{name}`")
    for kind, names in sharing.items():
        if declarations := kind.declarations():
            yield f"### {', '.join(names)}\n"
            base = next((each for each in kind.__mro__[1:] if each in sharing), None)
            if base and (shared := base.declarations()) and shared.items() < declarations.items():
                yield f"Those of {sharing[base][0]}, and:\n"
                declarations = {k: v for k, v in declarations.items() if k not in shared}
            yield "| name | default | range | meaning |\n|---|---|---|---|"
            for name, each in declarations.items():
                default = json.dumps(each.default)
                yield f"| `{name}` | `{default}` | {each.range} | {each.description} |"
            yield ""


def page() -> Iterator[str]:
    """Yield the page in pieces."""
    yield INTRODUCTION
    yield "## Agents\n"
    yield from tables({name: catalog.agent_class(name).Parameters for name in catalog.AGENTS})
    yield "## Worlds\n"
    worlds = [*catalog.WORLDS, "gym:ID"]
    yield from tables({name: catalog.world_class(name)[0].Parameters for name in worlds})
    yield "### What a world's name presets\n"
    yield "| world | parameters |\n|---|---|"
    for name, (_, preset) in catalog.WORLDS.items():
        if preset:
            yield f"| `{name}` | {', '.join(f'`{key}={value}`' for key, value in preset.items())} |"


if __name__ == "__main__":
    print("\n".join(page()))
