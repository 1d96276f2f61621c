"""The Interaction Timeline: a scheme is enacted as a whole, until its first mismatch."""

from __future__ import annotations

from collections.abc import Sequence

from eca_ros.eca.composites import Composites, Scheme
from eca_ros.enaction.explanation import Explanation, Proposal


class Timeline:
    """One decision cycle of the paper's Figure 2."""

    intended: Scheme | None
    """None between decision cycles."""
    progress: int
    """How many of its primitives are already enacted."""

    def __init__(self, composites: Composites) -> None:
        self.composites = composites
        self.begin(None)

    def begin(self, intended: Scheme | None) -> None:
        """Start a decision cycle, or with None abandon the present one."""
        self.intended, self.progress = intended, 0

    def advance(self, number: int, *, learning: bool = True) -> Scheme | None:
        """Take in an enacted primitive. Return what was enacted as a whole if the cycle is over.

        Without `learning` no composite is made, and one that is unknown gives its last known part.
        """
        intended, progress = self.intended, self.progress
        primitive = self.composites.primitives[number]
        if intended is None or number != intended.steps[progress]:
            self.begin(None)
            return self._interrupted(intended, progress, primitive, learning)
        if progress + 1 < len(intended.steps):
            self.progress += 1
            return None
        self.begin(None)
        return intended

    def explain(self, proposals: Sequence[Proposal]) -> Explanation:
        """Show the present cycle, with the proposals that it was chosen from."""
        if self.intended is None:
            return Explanation(proposals)
        labels = list(self.composites.labels(self.intended))
        # An outcome that an open coupling never listed is intended under a label that it did.
        pending = self.composites.repertoire.intentions[self.intended.steps[self.progress]]
        labels[self.progress] = pending.label
        return Explanation(proposals, tuple(labels), self.progress, self.intended.level)

    def _interrupted(
        self, intended: Scheme | None, progress: int, outcome: Scheme, learning: bool
    ) -> Scheme:
        """Give what was enacted the hierarchy of what was intended."""
        if not (intended and intended.pre and intended.post):
            return outcome
        pre = intended.pre
        if progress < len(pre.steps):
            return self._interrupted(pre, progress, outcome, learning)
        rest = self._interrupted(intended.post, progress - len(pre.steps), outcome, learning)
        return self.composites.join(pre, rest) if learning else pre.followers.get(rest, rest)
