"""Checkpoints of the agent node: resuming from its state file, and saving to it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from eca_ros import catalog
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters, Value, parameter
from eca_ros.nodes.support.parameters import NodeParameters
from eca_ros.storage.agents.state_file import StateFile, default_path

AUTO = "auto"
_DEFAULT_AGENTS = ("eca", "eel")


@dataclass(frozen=True)
class CheckpointParameters(Parameters):
    """Which agent the node runs, and where it is saved."""

    agent: str = parameter(
        "",
        "A name from the catalog, or file.py:Class. Empty: the one in state_file, "
        "or else eca, or eel for a body that senses a stream.",
    )
    seed: int = parameter(0, "The seed of a fresh agent.", low=0, high=catalog.MAX_SEED)
    learning: bool = parameter(
        True, "False acts on knowledge that stays as it is, and never saves."
    )
    state_file: str = parameter(
        "",
        "The file to resume from and save to. `auto`: under ROS_HOME, by namespace and agent. "
        "Empty: none.",
    )
    fresh: bool = parameter(False, "Start a fresh agent, and rename the saved one by its date.")
    save_interval: float = parameter(10.0, "Seconds between saves.", low=0.01, high=1e6)


class Checkpointer:
    """Makes or resumes the agent, and saves it. Each mistake is refused as early as it shows."""

    def __init__(
        self, settings: NodeParameters, namespace: str, log: Callable[[str], None]
    ) -> None:
        self.parameters = settings.read(CheckpointParameters)
        self._settings, self._namespace, self._log = settings, namespace, log
        self._path: Path | None = None
        self._file: StateFile | None = None
        self._resumed: Agent | None = None
        self._saved_age = -1
        self._own: dict[str, Value] = {}
        self._name = self.parameters.agent
        self.trouble = ""
        """Why the last save failed; empty if it did not."""

    @property
    def saves(self) -> bool:
        """Whether there is a state file to write."""
        return self._file is not None

    @property
    def resumed(self) -> bool:
        """Whether the agent comes from its state file."""
        return self._resumed is not None

    def prepare(self) -> None:
        """Do all that needs no body: check names, claim the state file, and read it."""
        if self._name:
            catalog.agent_class(self._name)
        if self._name or self.parameters.state_file != AUTO:
            self._open()
        if self._name:
            self._declare()
        elif self._settings.unread:
            kinds = [catalog.agent_class(name).Parameters for name in _DEFAULT_AGENTS]
            self._settings.refuse_unknown(
                name for kind in kinds for name in (*kind.declarations(), *kind.retired)
            )
            _check_for_any(self._settings, kinds)

    def agent_for(self, coupling: Coupling) -> Agent:
        """Return the agent for the first body."""
        if not self._name:
            self._name = catalog.default_agent(coupling)
            if self._path is None:
                self._open()
            self._declare()
        agent = self._resumed
        if agent is None:
            agent = catalog.make_agent(self._name, coupling, seed=self.parameters.seed, **self._own)
            self._start_file(agent)
        else:
            try:
                agent.adopt(coupling)
            except InputError as error:
                raise InputError(f"{self._path}: {error}; fresh:=true starts afresh") from error
            # Nothing says where the body has been since the save.
            agent.interrupt()
            self._saved_age = agent.age
            self._log(f"resumed {self._name} from {self._path}, at {agent.age:,} interactions")
        agent.learning = self.parameters.learning
        return agent

    def save(self, agent: Agent) -> str:
        """Save now, and return a line that says so. A failure leaves the file as it was."""
        if self._file is None:
            raise InputError("nothing is saved: start the agent with a state_file and learning on")
        try:
            self._file.write(catalog.encode_agent(agent))
        except (InputError, OSError) as error:
            self.trouble = f"cannot save to {self._path}: {getattr(error, 'strerror', error)}"
            raise InputError(self.trouble) from error
        self.trouble, self._saved_age = "", agent.age
        return f"saved {agent.age:,} interactions to {self._path}"

    def unsaved(self, agent: Agent) -> bool:
        """Say whether the agent has enacted anything since it was last saved."""
        return self.saves and agent.age != self._saved_age

    def close(self) -> None:
        """Let another agent have the state file."""
        if self._file is not None:
            self._file.release()

    def _open(self) -> None:
        given = self.parameters
        if not given.state_file:
            return
        auto = given.state_file == AUTO
        path = default_path(self._namespace, self._name) if auto else Path(given.state_file)
        self._path = path.expanduser()
        if given.learning:
            self._file = StateFile(self._path)
        if given.fresh:
            return
        if self._path.exists():
            self._resumed = catalog.load_agent(self._path, agent=self._name or None)
            self._name = self._resumed.name
        elif not given.learning:
            raise InputError(f"{self._path}: no such file; learning:=false needs a saved agent")

    def _declare(self) -> None:
        if self._resumed is None:
            own = self._settings.read(catalog.agent_class(self._name).Parameters)
        else:
            own = self._resumed.parameters
            for name, value in self._settings.given(type(own)).items():
                if value != getattr(own, name):
                    raise InputError(
                        f"{self._path} has {name} {getattr(own, name)!r}, not {value!r}; "
                        "leave that out, or start afresh with fresh:=true"
                    )
            self._settings.declare(own)
        self._own = asdict(own)
        self._settings.refuse_unknown()

    def _start_file(self, agent: Agent) -> None:
        """Save at once, so that an agent that cannot be saved is found before it has learned."""
        if self._file is None:
            return
        if self._file.path.exists():
            catalog.encode_agent(agent)
            self._log(f"starting a fresh agent; the old one is kept as {self._file.retire()}")
        self.save(agent)
        self._log(f"a fresh {self._name} is saved to {self._path} as it learns")


def _check_for_any(settings: NodeParameters, kinds: list[type[Parameters]]) -> None:
    """Refuse a value that none of the agents that may be chosen would take."""
    errors = []
    for kind in kinds:
        try:
            if settings.given(kind):
                return
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0]
