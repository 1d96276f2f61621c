"""A Markov model of variable order, by context-tree weighting."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from eca_ros.eca.composites import Composites, Scheme
from eca_ros.enaction.state import Transient
from eca_ros.memory.value_iteration import Sweep

STABLE = 4
"""How many enactions make a composite more than an accident."""
LEAST_WEIGHT = 0.02
"""A tally's weight stays this far from 0 and from 1, so that it can always change."""
LOW_WEIGHT = 0.1
"""Below this weight, longer contexts have proved their use."""
MOST_COUNTED = 512
"""Counts are halved here, so that a world that changes is learned again."""
NOVELTY_HALF_LIFE = 400
"""After this many steps, the novelty of longer contexts counts half as much."""

_FIRST_FALLOFF = 0.6
_FIRST_CONCENTRATION = (0.5, 2.0)


@dataclass(slots=True)
class Tally:
    """What one action has given in one context."""

    counts: dict[int, float] = field(default_factory=dict)
    total: float = 0.0
    surplus: float = 0.0
    """By how much its rewards have exceeded the values of its outcomes, on average."""
    weight: float = 0.5
    """The probability that no longer context predicts this action better."""

    def add(self, number: int, surplus: float) -> None:
        """Count one outcome."""
        if self.total >= MOST_COUNTED:
            self.counts = {each: count / 2 for each, count in self.counts.items()}
            self.total /= 2
        self.counts[number] = self.counts.get(number, 0.0) + 1
        self.total += 1
        self.surplus += (surplus - self.surplus) / self.total


@dataclass(slots=True, eq=False)
class Context:
    """A way for the timeline to end, which stands for a situation."""

    id: int | None
    """That of its scheme; None for the empty timeline."""
    suffix: int | None = None
    """The id of the context that lacks its first primitive."""
    value: float = 0.0
    optimistic: float = 0.0
    plan: int | None = None
    """The primitive that was last found best here, if it is well tried."""
    ambiguous: bool = False
    """Whether some action has had two outcomes here."""
    tallies: dict[int, Tally] = field(default_factory=dict)
    scheme: Transient[Scheme | None] = None
    """Its composite, if it is longer than a primitive."""
    shorter: Transient[tuple[Context, ...]] = ()
    """The contexts that it ends with, shortest first."""
    earlier: Transient[set[Context]] = field(default_factory=set)
    """The contexts that reach one primitive further back."""
    later: Transient[dict[int, Context]] = field(default_factory=dict)
    """The contexts that it grows into, by the primitive that follows."""


class Contexts:
    """Predicts each action's outcome from the composites that the timeline ends with.

    Every primitive is a context. A composite of up to `longest` primitives becomes one only where
    the context that is one shorter is ambiguous, and counts as far as it has predicted better.
    """

    known: dict[int | None, Context]
    """By id, each after those that it is made from."""
    present: Context
    """The longest context that the timeline ends with."""
    sweep: Sweep[int | None]
    _age: int
    _concentrations: list[tuple[float, float]]
    """By action: the new outcomes that it gave where it had been tried, and its chances to."""

    def __init__(self, composites: Composites, longest: int) -> None:
        self.composites = composites
        self.longest = longest
        self.present = Context(None)
        self.known = {None: self.present}
        self.sweep = Sweep()
        self.sweep.add(None)
        self.primitives: list[Context] = []
        self._age = 0
        self._concentrations = []
        self.accommodate()

    def restored(self) -> None:
        """Link the contexts again."""
        self.primitives = [self.known[each.id] for each in self.composites.primitives]
        for context in self.known.values():
            if context.id is not None and context.suffix is not None:
                self._link(context, self.composites[context.id])

    def accommodate(self) -> None:
        """Make a context of each new primitive."""
        for scheme in self.composites.primitives[len(self.primitives) :]:
            self.known[scheme.id] = Context(scheme.id)
            self.primitives.append(self.known[scheme.id])
            self.sweep.add(scheme.id, first=True)
        new_actions = len(self.composites.repertoire.outcomes) - len(self._concentrations)
        self._concentrations += [_FIRST_CONCENTRATION] * new_actions

    def after(self, context: Context, number: int) -> Context:
        """Return the context that enacting a primitive in `context` leads to."""
        if number in context.later:
            return context.later[number]
        for shorter in reversed(context.shorter):
            if number in shorter.later:
                return shorter.later[number]
        return self.primitives[number]

    @staticmethod
    def tried(context: Context) -> Collection[int]:
        """Return the actions that were tried after the last primitive of `context`."""
        return (context.shorter[0] if context.shorter else context).tallies

    def concentration(self, action: int) -> float:
        """Return how many trials the prior counts for: near 0 for a deterministic action."""
        surprises, chances = self._concentrations[action]
        return surprises / chances

    def predict(
        self, context: Context, action: int
    ) -> tuple[dict[int, float], float, float, float]:
        """Mix what `action` gave in `context` and in each shorter one, by their weights.

        Return the probability of each outcome that was seen; the rest of the probability; the
        surplus; and the novelty, which is about 1 for an action that is untried here and falls
        quickly with use.
        """
        outcomes: dict[int, float] = {}
        longest = context.tallies.get(action)
        tallies = [tally for each in context.shorter if (tally := each.tallies.get(action))]
        if longest:
            tallies.append(longest)
        elif not tallies:
            return outcomes, 1.0, 0.0, 1.0
        prior, last = self.concentration(action), tallies[-1]
        falloff = _FIRST_FALLOFF / (1 + self._age / NOVELTY_HALF_LIFE)
        rest = unseen = scale = 1.0
        surplus = novelty = 0.0
        for tally in tallies:
            total = tally.total
            novelty += rest * scale / ((1 + total) * (1 + total))
            scale *= falloff
            share = (rest if tally is last else rest * tally.weight) / (total + prior)
            rest *= 1 - tally.weight
            for number, count in tally.counts.items():
                outcomes[number] = outcomes.get(number, 0.0) + share * count
            unseen -= share * total
            surplus += share * total * tally.surplus
        if longest is None:
            novelty += rest * scale
        return outcomes, unseen, surplus, novelty

    def deciding(self, action: int) -> Context:
        """Return the present context that has most weight in the prediction for `action`."""
        chain = [c for c in (*self.present.shorter, self.present) if action in c.tallies]
        rest, shares = 1.0, {}
        for context in chain:
            weight = 1.0 if context is chain[-1] else context.tallies[action].weight
            shares[context] = rest * weight
            rest *= 1 - weight
        return max(shares, key=shares.__getitem__, default=self.present)

    def learn(self, number: int, reward: float) -> None:
        """Count a primitive in every present context, and grow the contexts that it completes."""
        composites = self.composites
        action = composites.repertoire.action_of[number]
        chain = (*self.present.shorter, self.present)
        tallies = [c.tallies.get(action) or c.tallies.setdefault(action, Tally()) for c in chain]
        self._weigh(tallies, action, number)
        self._age += 1
        suffix: Context | None = self.primitives[number]
        for context, tally in zip(chain, tallies, strict=True):
            tally.add(number, reward - composites.repertoire.values[number])
            context.ambiguous |= len(tally.counts) > 1
            if context.id is not None:
                whole = composites.reinforce(composites[context.id], composites.primitives[number])
                if suffix and number not in context.later and self._needed(whole, suffix):
                    self._add(whole, suffix)
                suffix = context.later.get(number)

    def follow(self, number: int) -> None:
        """Move to the context that an enacted primitive leads to."""
        self.present = self.after(self.present, number)

    def forget_situation(self) -> None:
        """Forget how the timeline ends."""
        self.present = self.known[None]

    def forget(self, forgotten: Iterable[Scheme]) -> None:
        """Drop the counts and the contexts that forgotten composites stood for."""
        for scheme in forgotten:
            if context := self.known.get(scheme.id):
                self._drop(context)
            if scheme.pre and scheme.post and scheme.post.id < 0:
                self._uncount(self.known.get(scheme.pre.id), ~scheme.post.id)

    def _weigh(self, tallies: list[Tally], action: int, number: int) -> None:
        """Update each weight by Bayes' rule, from the longest context back, and then the prior."""
        prior = self.concentration(action)
        unseen = prior / len(self.composites.repertoire.outcomes[action])
        *shorter, longest = tallies
        mixed = (longest.counts.get(number, 0.0) + unseen) / (longest.total + prior)
        for tally in reversed(shorter):
            own = tally.weight * (tally.counts.get(number, 0.0) + unseen) / (tally.total + prior)
            mixed = own + (1 - tally.weight) * mixed
            tally.weight = min(max(own / mixed, LEAST_WEIGHT), 1 - LEAST_WEIGHT)
        shortest = tallies[0]
        if shortest.total:
            surprises, chances = self._concentrations[action]
            surprises += number not in shortest.counts
            self._concentrations[action] = surprises, chances + 1 / (shortest.total + prior)

    def _needed(self, composite: Scheme, suffix: Context) -> bool:
        if not suffix.ambiguous or len(suffix.shorter) + 1 >= self.longest:
            return False
        if not suffix.shorter:
            return True
        # Past pairs, look further back only where looking back has paid.
        return composite.weight >= STABLE and any(
            tally.weight < LOW_WEIGHT for tally in suffix.shorter[-1].tallies.values()
        )

    def _add(self, composite: Scheme, suffix: Context) -> None:
        context = Context(composite.id, suffix.id, suffix.value, suffix.optimistic)
        self.known[context.id] = context
        self.sweep.add(context.id, first=True)
        self._link(context, composite)

    def _link(self, context: Context, composite: Scheme) -> None:
        suffix = self.known[context.suffix]
        context.scheme, context.shorter = composite, (*suffix.shorter, suffix)
        suffix.earlier.add(context)
        if composite.pre and composite.post:
            self.known[composite.pre.id].later[~composite.post.id] = context

    def _drop(self, context: Context) -> None:
        """Drop a context, with every one that holds it."""
        while dependent := next(iter(context.earlier or context.later.values()), None):
            self._drop(dependent)
        del self.known[context.id]
        self.sweep.discard(context.id)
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
