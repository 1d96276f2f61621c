"""The agent's side of the loop."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from eca_ros.enaction import parameters as _parameters
from eca_ros.enaction import state
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.interaction import Enacted, Intended, Interaction
from eca_ros.enaction.repertoire import Repertoire

_PLAIN = ("name", "coupling", "learning", "age", "pending")


class Agent(ABC):
    """Intends an interaction, and learns from the one that was enacted.

    Callers use `intend`, `learn` and `interrupt`. A new agent defines `choose` and `assimilate`,
    draws every random number from `self.random`, and overrides the other hooks as it needs.
    """

    Parameters: ClassVar[type[_parameters.Parameters]] = _parameters.Parameters

    def __init__(
        self,
        coupling: Coupling,
        *,
        seed: int = 0,
        parameters: _parameters.Parameters | None = None,
    ) -> None:
        self.name = type(self).__name__
        self.coupling = coupling
        self.seed = seed
        self.parameters = parameters or self.Parameters()
        self.repertoire = Repertoire(coupling.interactions)
        """The interactions that it knows, by number."""
        self.random = random.Random(seed)
        """Its one source of chance."""
        self.learning = True
        """While false, the agent follows its situation, and its knowledge stays as it is."""
        self.age = 0
        """How many interactions it has enacted in its life."""
        self.pending: Intended | None = None
        """What it intends now."""

    @property
    def saveable(self) -> bool:
        """Whether this agent defines `snapshot` and `restore`."""
        return type(self).snapshot is not Agent.snapshot

    def intend(self) -> Intended:
        """Return the interaction to try next; the same one until `learn` or `interrupt`."""
        if self.pending is None:
            intended: object = self.choose()
            if not isinstance(intended, Intended):
                raise InputError(
                    f"{self.name}'s choose must return an Intended, not {intended!r:.80}"
                )
            self.pending = intended
        return self.pending

    def learn(self, enacted: Enacted) -> Enacted:
        """Learn from what the body enacted, and return it exactly as it was learned.

        Bad input raises `InputError` and leaves the agent as it was.
        """
        if not isinstance(enacted, Enacted):
            raise InputError(f"a world's enact must return an Enacted, not {enacted!r:.80}")
        enacted = enacted.canonical()
        number = self.repertoire.numbers.get(enacted.label)
        if number is None:
            number = self._admit(enacted)
        self.assimilate(number, enacted)
        self.pending = None
        self.age += 1
        return enacted

    def interrupt(self) -> None:
        """Continuity was lost: forget the situation and the intention, keep the knowledge."""
        self.pending = None
        self.forget_situation()

    def adopt(self, coupling: Coupling) -> None:
        """Move to a body that may have another place size, other values or added interactions."""
        if reason := self._misfit(coupling):
            raise InputError(f"the agent was made for an unrelated coupling: {reason}")
        before = (self.coupling.place_size, list(self.repertoire.interactions))
        self.coupling = coupling
        for interaction in coupling.interactions:
            if interaction.label in self.repertoire.numbers:
                self.repertoire.revalue(interaction)
            else:
                self.repertoire.add(interaction)
        if before != (coupling.place_size, self.repertoire.interactions):
            self.accommodate()
            self.interrupt()

    @abstractmethod
    def choose(self) -> Intended:
        """Select the next primitive interaction."""

    @abstractmethod
    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Take in a checked interaction, whose number in the repertoire is `number`.

        `self.pending` is what was intended. It may be of another action, or None where the agent
        only watches.
        """

    def forget_situation(self) -> None:  # noqa: B027
        """Forget whatever is true only of the present moment."""

    def accommodate(self) -> None:  # noqa: B027
        """Make room for a repertoire that has grown or has new values."""

    def explain(self) -> Explanation:
        """Return the reasons for the pending intention. Asking changes no later decision."""
        return Explanation(sequence=(self.intend().label,))

    def knowledge(self) -> dict[str, Any]:
        """Return what has been learned, as plain data for people to read."""
        return {}

    def snapshot(self) -> dict[str, Any]:
        """Return, as JSON data, all that a subclass holds: its knowledge and its situation."""
        raise InputError(f"{self.name} cannot be saved, as it does not define snapshot and restore")

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Make this new agent the one that gave `snapshot`. Its repertoire is already restored."""
        raise NotImplementedError

    def migrate(
        self, snapshot: dict[str, Any], format_version: int, parameters: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Return a snapshot from a file of an older format as `restore` takes it today.

        It is called on the new agent, before `restore`. `parameters` are as that file has them.
        """
        return snapshot

    def _admit(self, enacted: Enacted) -> int:
        if not self.coupling.open or self.pending is None:
            raise unknown("label", enacted.label, self.repertoire.numbers)
        tried = self.repertoire.interactions[self.repertoire.numbers[self.pending.label]]
        outcome = Interaction(
            enacted.label, tried.action, enacted.reward or 0.0, arguments=tried.arguments
        )
        self.repertoire.add(outcome, self.pending)
        self.accommodate()
        return len(self.repertoire) - 1

    def _misfit(self, coupling: Coupling) -> str:
        if coupling.senses != self.coupling.senses:
            own, offered = (each.senses or "no stream" for each in (self.coupling, coupling))
            return f"it senses {own}, and this body {offered}"
        for old in self.coupling.interactions:
            if old.label not in coupling.by_label:
                return f"this body has no interaction {old.label!r}"
        for old in self.repertoire.interactions:
            new = coupling.by_label.get(old.label, old)
            if (new.action, new.arguments) != (old.action, old.arguments):
                return f"{old.label!r} has another action or other arguments in this body"
        return ""


class StatefulAgent(Agent):
    """An agent that is saved without further code: its state is what its class annotates.

    Each attribute that is annotated in the class body is saved by name, and checked on loading.
    It may be a number, text, a container, a NumPy array, or an object with annotations of its own.
    A copy or a pickle holds the same state as a saved file, and leaves out the same.
    """

    def snapshot(self) -> dict[str, Any]:
        """Return the annotated attributes as JSON data."""
        return state.dump(self)

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Take back the annotated attributes."""
        state.load(self, snapshot)

    def __reduce__(self) -> tuple[Any, ...]:
        # Made anew, a copy has caches and collaborators of its own, however deep or circular.
        known = replace(self.coupling, interactions=self.repertoire.interactions)
        make = partial(type(self), known, seed=self.seed, parameters=self.parameters)
        plain = {name: getattr(self, name) for name in _PLAIN}
        saved = plain, self.repertoire.intentions, self.random.getstate(), self.snapshot()
        return make, (), saved

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        plain, self.repertoire.intentions[:], chance, snapshot = saved
        vars(self).update(plain)
        self.restore(snapshot)
        self.random.setstate(chance)
