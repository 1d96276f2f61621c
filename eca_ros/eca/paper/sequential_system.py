"""The Sequential System of Figure 5: it learns composites, and proposes what followed before."""

from __future__ import annotations

from eca_ros.eca.composites import Composites, Scheme

LONGEST_LEARNED = 12
"""Longer composites are never learned, which keeps the cost of a step flat."""


class SequentialSystem:
    """The context, and the rules that learn from it.

    A composite is stable once its weight passes `threshold`. Only a stable one of at most
    `longest` primitives is enacted as a whole.
    """

    activation: list[Scheme]
    """The part of the context that activates composites."""
    context: list[Scheme]
    previous_context: list[Scheme]

    def __init__(self, composites: Composites, *, threshold: int, longest: int) -> None:
        self.composites = composites
        self.threshold = threshold
        self.longest = longest
        self.forget_situation()

    def stable(self, scheme: Scheme) -> bool:
        """Primitives and failure tokens are stable from the start."""
        return scheme.pre is None or scheme.weight > self.threshold

    def propose(self) -> list[tuple[Scheme, Scheme, float]]:
        """Steps 1 and 2: activated composites propose their post, with weight x value.

        Each proposal is the post, the scheme whose score it counts toward, and its weight.
        """
        proposals = []
        for active in self.activation:
            for post, composite in active.followers.items():
                target = post
                if post.pre and post.post and not self._enactable(post):
                    # Its first half at least leads toward a good second half.
                    if post.post.value <= 0:
                        continue
                    target = post.pre
                    if target.pre and not self._enactable(target):
                        continue
                if weight := composite.weight * post.value:
                    proposals.append((post, target.failed or target, weight))
        return proposals

    def learn(self, intended: Scheme | None, enacted: Scheme, *, learning: bool) -> None:
        """Steps 5 and 6: reinforce what led to `enacted`, and build the next context."""
        activation = [enacted]
        if intended and intended.pre and intended is not enacted:
            token = self.composites.fail(intended, enacted.value) if learning else intended.failure
            if token:
                activation.append(token)
        stabilized = []
        if learning:
            stabilized = self._record(activation[-1])
            if len(activation) > 1:
                self._record(enacted)
        if enacted.post:
            activation.append(enacted.post)
        self.activation = activation
        self.previous_context = self.context
        self.context = activation + [each for each in stabilized if each not in activation]

    def forget(self) -> None:
        """Take forgotten composites out of the contexts."""
        for schemes in (self.activation, self.context, self.previous_context):
            schemes[:] = [each for each in schemes if each in self.composites]

    def forget_situation(self) -> None:
        """Empty the contexts."""
        self.activation, self.context, self.previous_context = [], [], []

    def _enactable(self, composite: Scheme) -> bool:
        return (
            composite.weight > self.threshold
            and composite.sound
            and len(composite.steps) <= self.longest
        )

    def _record(self, enacted: Scheme) -> list[Scheme]:
        """Learn that `enacted` followed the context, and that this followed the one before."""
        stabilized = self._reinforce(self.context, enacted)
        if stabilized and stabilized[0].weight > 1:
            self._reinforce(self.previous_context, stabilized[0])
        return stabilized

    def _reinforce(self, context: list[Scheme], post: Scheme) -> list[Scheme]:
        """Reinforce (c, post) for each c in `context`; return the pairs whose parts are stable."""
        room = max(LONGEST_LEARNED, self.longest) - len(post.steps)
        reinforce, stable = self.composites.reinforce, self.stable
        pairs = [(pre, reinforce(pre, post)) for pre in context if len(pre.steps) <= room]
        return [pair for pre, pair in pairs if stable(pre)] if stable(post) else []
