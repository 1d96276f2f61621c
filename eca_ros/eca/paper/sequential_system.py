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
        for active in self.context:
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
        context = [enacted]
        if intended and intended.pre and intended is not enacted:
            token = self.composites.fail(intended, enacted.value) if learning else intended.failure
            if token:
                context.append(token)
        learned = []
        if learning:
            learned = self._record(context[-1])
            if len(context) > 1:
                self._record(enacted)
        if enacted.post:
            context.append(enacted.post)
        context += [each for each in learned if self.stable(each) and each not in context]
        self.previous_context, self.context = self.context, context

    def forget(self) -> None:
        """Take forgotten composites out of the contexts."""
        for schemes in (self.context, self.previous_context):
            schemes[:] = [each for each in schemes if each in self.composites]

    def forget_situation(self) -> None:
        """Empty the contexts."""
        self.context, self.previous_context = [], []

    def _enactable(self, composite: Scheme) -> bool:
        return (
            composite.weight > self.threshold
            and composite.sound
            and len(composite.steps) <= self.longest
        )

    def _record(self, enacted: Scheme) -> list[Scheme]:
        """Learn that `enacted` followed the context, and that this followed the one before."""
        learned = self._reinforce(self.context, enacted)
        if self.stable(enacted):
            first = next((each for each in learned if each.pre and self.stable(each.pre)), None)
            if first and first.weight > 1:
                self._reinforce(self.previous_context, first)
        return learned

    def _reinforce(self, context: list[Scheme], post: Scheme) -> list[Scheme]:
        """Reinforce (c, post) for each c in `context`, and return those composites."""
        room = max(LONGEST_LEARNED, self.longest) - len(post.steps)
        return [self.composites.reinforce(pre, post) for pre in context if len(pre.steps) <= room]
