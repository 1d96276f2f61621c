"""Contexts: the composites that the timeline ends with, and what each action gave after them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from eca_ros.eca.composites import Composites, Scheme

STABLE = 4
"""How many enactions make a composite more than an accident."""
LEAST_TRUST = 0.02
"""Trust stays this far from 0 and from 1, so that it can always change."""
DISTRUST = 0.1
"""Below this trust, longer contexts have proved their use."""
MOST_COUNTED = 512
"""Counts are halved here, so that a world that changes is learned again."""
YOUTH = 400
"""After this many steps, curiosity about longer contexts has halved."""

_FIRST_INTEREST = 0.6
_FIRST_SURPRISES, _FIRST_CHANCES = 0.5, 2.0


@dataclass(slots=True)
class Tally:
    """What one action has given in one context."""

    counts: dict[int, float] = field(default_factory=dict)
    total: float = 0.0
    surplus: float = 0.0
    """By how much its rewards have exceeded the values of its outcomes, on average."""
    trust: float = 0.5
    """The probability that no longer context predicts this action better."""

    def add(self, number: int, surplus: float) -> None:
        """Count one outcome."""
        if self.total >= MOST_COUNTED:
            self.counts = {each: count / 2 for each, count in self.counts.items()}
            self.total /= 2
        self.counts[number] = self.counts.get(number, 0.0) + 1
        self.total += 1
        self.surplus += (surplus - self.surplus) / self.total


class Context:
    """A way for the timeline to end, which stands for a situation."""

    __slots__ = (
        "ambiguous", "earlier", "hope", "id", "later", "plan", "scheme", "shorter", "tallies",
        "worth",
    )  # fmt: skip

    def __init__(self, scheme: Scheme | None, suffix: Context | None = None) -> None:
        self.scheme = scheme
        """None for the empty timeline."""
        self.id = scheme.id if scheme else None
        self.shorter: tuple[Context, ...] = (*suffix.shorter, suffix) if suffix else ()
        """The contexts that it ends with, shortest first."""
        self.earlier: set[Context] = set()
        """The contexts that reach one primitive further back."""
        self.later: dict[int, Context] = {}
        """The contexts that it grows into, by the primitive that follows."""
        self.tallies: dict[int, Tally] = {}
        self.ambiguous = False
        """Whether some action has had two outcomes here."""
        self.worth: float = suffix.worth if suffix else 0.0
        """The discounted reward that is anticipated from here."""
        self.hope: float = suffix.hope if suffix else 0.0
        """The same, for an agent that also values what it may learn."""
        self.plan: int | None = None
        """The primitive that was last found best here, if it is well tried."""


class Contexts:
    """A model of the timeline of variable order, by context-tree weighting.

    Every primitive is a context. A composite of up to `longest` primitives becomes one only where
    the context that is one shorter is ambiguous, and counts as far as it has predicted better.
    """

    def __init__(self, composites: Composites, longest: int) -> None:
        self.composites = composites
        self.longest = longest
        self.blank = Context(None)
        self.present = self.blank
        """The longest context that the timeline ends with."""
        self.primitives: list[Context] = []
        self.known: dict[int | None, Context] = {None: self.blank}
        """By id, each after those that it is made from."""
        self._age = 0
        self._interest = _FIRST_INTEREST
        # By action: the new outcomes that it gave where it had been tried, and its chances to.
        self._surprises: list[tuple[float, float]] = []
        self.accommodate()

    def accommodate(self) -> None:
        """Make a context of each new primitive."""
        for scheme in self.composites.primitives[len(self.primitives) :]:
            self.known[scheme.id] = Context(scheme)
            self.primitives.append(self.known[scheme.id])
        new_actions = len(self.composites.repertoire.outcomes) - len(self._surprises)
        self._surprises += [(_FIRST_SURPRISES, _FIRST_CHANCES)] * new_actions

    def after(self, context: Context, number: int) -> Context:
        """Return the context that enacting a primitive in `context` leads to."""
        if number in context.later:
            return context.later[number]
        for shorter in reversed(context.shorter):
            if number in shorter.later:
                return shorter.later[number]
        return self.primitives[number]

    def doubt(self, action: int) -> float:
        """Return how many trials an unseen outcome of `action` counts for: near 0 if it is sure."""
        surprises, chances = self._surprises[action]
        return surprises / chances

    def predict(
        self, context: Context, action: int
    ) -> tuple[dict[int, float], float, float, float]:
        """Mix what `action` gave in `context` and in each shorter one, by their trust.

        Return the probability of each outcome that experience vouches for; the ignorance, which is
        the rest of the probability; the surplus; and the novelty, which is about 1 for an action
        that is untried here and falls quickly with use.
        """
        outcomes: dict[int, float] = {}
        longest = context.tallies.get(action)
        tallies = [tally for each in context.shorter if (tally := each.tallies.get(action))]
        if longest:
            tallies.append(longest)
        elif not tallies:
            return outcomes, 1.0, 0.0, 1.0
        doubt, last = self.doubt(action), tallies[-1]
        rest = ignorance = interest = 1.0
        surplus = novelty = 0.0
        for tally in tallies:
            total = tally.total
            novelty += rest * interest / ((1 + total) * (1 + total))
            interest *= self._interest
            share = (rest if tally is last else rest * tally.trust) / (total + doubt)
            rest *= 1 - tally.trust
            for number, count in tally.counts.items():
                outcomes[number] = outcomes.get(number, 0.0) + share * count
            ignorance -= share * total
            surplus += share * total * tally.surplus
        if longest is None:
            novelty += rest * interest
        return outcomes, ignorance, surplus, novelty

    def learn(self, number: int, reward: float) -> None:
        """Count a primitive in every present context, and grow the contexts that it completes."""
        composites = self.composites
        action = composites.repertoire.action_of[number]
        chain = (*self.present.shorter, self.present)
        tallies = [c.tallies.get(action) or c.tallies.setdefault(action, Tally()) for c in chain]
        self._weigh(tallies, action, number)
        self._grow_older(1)
        suffix: Context | None = self.primitives[number]
        for context, tally in zip(chain, tallies, strict=True):
            tally.add(number, reward - composites.repertoire.values[number])
            context.ambiguous |= len(tally.counts) > 1
            if context.scheme:
                composite = composites.reinforce(context.scheme, composites.primitives[number])
                if suffix and number not in context.later and self._needed(composite, suffix):
                    self._add(composite, suffix)
                suffix = context.later.get(number)

    def forget(self, forgotten: Iterable[Scheme]) -> None:
        """Drop the counts and the contexts that forgotten composites stood for."""
        for scheme in forgotten:
            if context := self.known.get(scheme.id):
                self._drop(context)
            if scheme.pre and scheme.post and scheme.post.id < 0:
                self._uncount(self.known.get(scheme.pre.id), ~scheme.post.id)

    def snapshot(self) -> dict[str, Any]:
        """Return the contexts as JSON data."""
        return {
            "known": [_encode(context) for context in self.known.values()],
            "present": self.present.id,
            "age": self._age,
            "surprises": self._surprises,
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Make these new contexts the ones that gave `snapshot`, on restored composites."""
        for identity, suffix, ambiguous, worth, hope, plan, tallies in snapshot["known"]:
            if suffix is not None:
                self._add(self.composites[identity], self.known[suffix])
            context = self.known[identity] = self.known.pop(identity)
            context.ambiguous, context.plan = bool(ambiguous), plan
            context.worth, context.hope = float(worth), float(hope)
            for action, counts, *rest in tallies:
                context.tallies[action] = Tally(dict(counts), *map(float, rest))
        self.present = self.known[snapshot["present"]]
        self._surprises = [(float(one), float(other)) for one, other in snapshot["surprises"]]
        self._grow_older(int(snapshot["age"]))

    def _grow_older(self, steps: int) -> None:
        self._age += steps
        self._interest = _FIRST_INTEREST / (1 + self._age / YOUTH)

    def _weigh(self, tallies: list[Tally], action: int, number: int) -> None:
        """Update each trust by Bayes' rule, from the longest context back, and then the doubt."""
        doubt = self.doubt(action)
        prior = doubt / len(self.composites.repertoire.outcomes[action])
        *shorter, longest = tallies
        mixed = (longest.counts.get(number, 0.0) + prior) / (longest.total + doubt)
        for tally in reversed(shorter):
            own = tally.trust * (tally.counts.get(number, 0.0) + prior) / (tally.total + doubt)
            mixed = own + (1 - tally.trust) * mixed
            tally.trust = min(max(own / mixed, LEAST_TRUST), 1 - LEAST_TRUST)
        shortest = tallies[0]
        if shortest.total:
            surprises, chances = self._surprises[action]
            surprises += number not in shortest.counts
            self._surprises[action] = surprises, chances + 1 / (shortest.total + doubt)

    def _needed(self, composite: Scheme, suffix: Context) -> bool:
        if not suffix.ambiguous or len(suffix.shorter) + 1 >= self.longest:
            return False
        if not suffix.shorter:
            return True
        # Past pairs, look further back only where looking back has paid.
        return composite.weight >= STABLE and any(
            tally.trust < DISTRUST for tally in suffix.shorter[-1].tallies.values()
        )

    def _add(self, composite: Scheme, suffix: Context) -> None:
        context = self.known[composite.id] = Context(composite, suffix)
        suffix.earlier.add(context)
        if composite.pre and composite.post:
            self.known[composite.pre.id].later[~composite.post.id] = context

    def _drop(self, context: Context) -> None:
        """Drop a context, with every one that holds it."""
        while dependent := next(iter(context.earlier or context.later.values()), None):
            self._drop(dependent)
        del self.known[context.id]
        context.shorter[-1].earlier.remove(context)
        if (scheme := context.scheme) and scheme.pre and scheme.post:
            del self.known[scheme.pre.id].later[~scheme.post.id]
        if self.present is context:
            self.present = context.shorter[-1]

    def _uncount(self, context: Context | None, number: int) -> None:
        action = self.composites.repertoire.action_of[number]
        if context and (tally := context.tallies.get(action)):
            tally.total -= tally.counts.pop(number, 0.0)
            if not tally.counts or tally.total < 1:
                del context.tallies[action]


def _encode(context: Context) -> list[Any]:
    suffix = context.shorter[-1].id if context.shorter else None
    tallies = [
        [action, list(tally.counts.items()), tally.total, tally.surplus, tally.trust]
        for action, tally in context.tallies.items()
    ]
    values = context.worth, context.hope, context.plan
    return [context.id, suffix, context.ambiguous, *values, tallies]
