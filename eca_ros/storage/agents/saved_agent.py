"""The saved-agent format: versioned JSON, gzipped so that a checksum reveals damage."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from eca_ros.enaction.agent import Agent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Intended

FORMAT = "eca_ros agent"
FORMAT_VERSION = 2
MAX_BYTES = 256 * 2**20
"""The limit on a saved agent, packed or unpacked."""

AgentMaker = Callable[[str, Coupling, int, Mapping[str, Any]], Agent]
"""Makes a fresh agent from its name, coupling, seed and parameters as they were saved."""

_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def encode(agent: Agent, version: str) -> bytes:
    """Return the whole agent as the bytes of a file. `version` is that of the package."""
    repertoire = agent.repertoire
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "version": version,
        "agent": agent.name,
        "seed": agent.seed,
        "parameters": asdict(agent.parameters),
        "coupling": agent.coupling.to_data(),
        "repertoire": [interaction.to_data() for interaction in repertoire.interactions],
        "intentions": repertoire.intentions,
        "age": agent.age,
        "pending": agent.pending,
        "random": agent.random.getstate()[1:],
        "snapshot": agent.snapshot(),
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    if len(text) > MAX_BYTES:
        raise InputError(f"the agent is over {MAX_BYTES >> 20} MiB; give it a smaller memory")
    return gzip.compress(text, compresslevel=1, mtime=0)


def decode(content: bytes, make: AgentMaker) -> Agent:
    """Return the agent that `encode` wrote."""
    document = _unpack(content)
    try:
        return _rebuild(document, make)
    except InputError:
        raise
    except _MALFORMED as error:
        raise InputError(f"the saved agent is damaged ({error!r:.120})") from error


def _unpack(content: bytes) -> dict[str, Any]:
    try:
        with gzip.open(io.BytesIO(content)) as file:
            text = file.read(MAX_BYTES + 1)
        document = json.loads(text) if len(text) <= MAX_BYTES else None
    except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise InputError(f"this is not a saved agent, or it is damaged ({error})") from error
    if len(text) > MAX_BYTES:
        raise InputError(f"a saved agent may unpack to at most {MAX_BYTES >> 20} MiB")
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this is not a saved agent")
    if document.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"the agent was saved in format {document.get('format_version')!r:.20} by a newer "
            f"eca_ros ({document.get('version')!r:.20}); upgrade to open it"
        )
    return document


def _rebuild(document: Mapping[str, Any], make: AgentMaker) -> Agent:
    # The agent is made over its whole repertoire, so that each interaction keeps its number.
    known = Coupling.from_data({**document["coupling"], "interactions": document["repertoire"]})
    agent = make(document["agent"], known, int(document["seed"]), document["parameters"])
    agent.coupling = Coupling.from_data(document["coupling"])
    agent.repertoire.intentions[:] = [
        _intention(agent.coupling, *intention)
        for _, intention in zip(known.interactions, document["intentions"], strict=True)
    ]
    agent.age = int(document["age"])
    snapshot = document["snapshot"]
    if document["format_version"] < FORMAT_VERSION:
        snapshot = agent.migrate(snapshot, document["format_version"], document["parameters"])
    agent.restore(snapshot)
    if document["pending"] is not None:
        agent.pending = _intention(agent.coupling, *document["pending"])
    twister, gauss = document["random"]
    agent.random.setstate((agent.random.VERSION, tuple(twister), gauss))
    return agent


def _intention(coupling: Coupling, label: str, arguments: list[int]) -> Intended:
    intended = Intended(label, tuple(arguments))
    coupling.resolve(intended)
    return intended
