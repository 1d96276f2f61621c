"""The default learner for symbols: submit where a pattern probably lies, known or not."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container, Mapping

from eca_ros.eel.learner import Credit, EelAgent, Experience, Instant
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern
from eca_ros.eel.symbols.beliefs import GUESS_THRESHOLD, MISSED, SEEN, Beliefs
from eca_ros.eel.symbols.fragments import Fragments
from eca_ros.eel.symbols.segmentation import Grammar, Lattice, Segmenter
from eca_ros.eel.symbols.strings import Submitter
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Intended

MAX_LENGTH = 64
CONFIDENCE = 0.42
"""The posterior at which a known pattern is submitted."""
REVISION = 64
"""Submissions after which the grammar is worked out again, unless a discovery comes first."""


class SymbolLearner(Submitter):
    """Segments the view, and submits the oldest substring when it is likely to be a pattern.

    A pattern is known while it has a policy, whose utility counts its occurrences. The rest of the
    pattern memory holds fragments, from which new patterns are guessed.
    """

    policy_share = 0.75
    pattern_forgetting = 0.998
    policy_forgetting = 0.9995

    _fragments: Fragments
    _beliefs: Beliefs
    _grammar: Grammar
    _due: int
    """Submissions until the next revision."""
    _posterior: float
    """That of the pending submission."""
    _past: Pattern
    """The symbols that went by since the last hit."""
    _misses: list[tuple[int, int]]
    _unexplained: list[Pattern]
    """The fragments that pattern memory is next to perceive."""

    def __init__(self, agent: EelAgent) -> None:
        super().__init__(agent)
        starts, lengths = self.actions.arguments
        self._lengths = range(max(lengths.low, 1), min(lengths.high, MAX_LENGTH) + 1)
        if not self._lengths or not starts.low <= 0 <= starts.high:
            raise InputError(f"eel submits from start 0, with a length from 1 to {MAX_LENGTH}")
        self._chunk = self._lengths[-1] + 3
        """The longest fragment. It reads up to two of these ahead, and as far back."""
        self._fragments = Fragments(self._lengths)
        self._beliefs = Beliefs([0.0] * (self._chunk + 1))
        self._posterior, self._past, self._misses, self._unexplained = 0.0, (), [], []
        self._revise()

    def restored(self) -> None:
        """Index the grammar."""
        self._segmenter = Segmenter(self._grammar)

    def decide(self) -> Intended:
        """Weigh each substring that starts at the oldest symbol, with the most view after it."""
        actions, start = self.actions, len(self._past)
        self.reasons = [(actions.idle_number, "threshold", CONFIDENCE)]
        text = self._past + self.view[: 2 * self._chunk]
        known = {end - start: ratio for end, ratio in self._segmenter.matches(text, start)[0]}
        guesses = self._guesses(text, start, known) if self.agent.learning else {}
        if not known and not guesses:
            return actions.idle
        odds = Lattice(self._segmenter, text, self._misses).odds(start)
        unknown = self._grammar.unknown
        # The lattice gave each guess no more than the ratio of any string of its length.
        total = 1 + sum(odds[n] * max(ratio - unknown[n], 0.0) for n, ratio in guesses.items())
        sure = self._best("known", {n: odds[n] * ratio / total for n, ratio in known.items()})
        guess = self._best("guess", {n: odds[n] * ratio / total for n, ratio in guesses.items()})
        # A guess must also outweigh the known pattern that it would spoil.
        if guess[0] > max(self._beliefs.threshold, sure[0] * GUESS_THRESHOLD / CONFIDENCE):
            self._posterior, length = guess
        elif sure[0] > CONFIDENCE:
            self._posterior, length = sure
        else:
            return actions.idle
        return actions.submission(0, length)

    def credit(self, instant: Instant) -> Credit:
        """Learn from a hit or a miss, and from the symbols before it. Only hits age policies."""
        pattern, reward = self._submitted(instant)
        experiences = []
        if reward > 0:
            self._explain_past()
            self._beliefs.hit()
            experiences = [Experience(pattern, self.action, reward)]
            if not self.policy(pattern):
                # A discovery that only displaces another is no reason to guess more.
                room = len(self.policies) < self.policies.capacity
                self._beliefs.guessed(self._posterior, right=room)
        elif self.policy(pattern):
            experiences = [Experience(pattern, self.action, reward, gain=0.0)]
        elif pattern:
            self._beliefs.guessed(self._posterior, right=False)
            self._fragments.missed(pattern)
        perceived, self._unexplained = Counter(self._unexplained), []
        for fragment, count in perceived.items():
            self._fragments.weigh(fragment, round(self.patterns.count(fragment)) + count)
        if pattern:
            self._due -= 1
            perceived[pattern] += 1
        return Credit(perceived, experiences, elapsed=int(reward > 0))

    def refine(self, policy: Policy, experience: Experience) -> None:
        """Note when a pattern was last seen, or how unlikely its misses since then were."""
        if experience.reward <= 0:
            policy.vector[MISSED] -= math.log(max(1 - self._posterior, 0.1))
            return
        if not policy.vector:
            self.keep(policy.pattern)
            self._fragments.forget(policy.pattern)
            self._due = 0
        policy.vector = [self._beliefs.hits, 0.0]

    def forget(self, pattern: Pattern) -> None:
        """Drop it from the index of fragments too."""
        super().forget(pattern)
        self._fragments.forget(pattern)

    def prepare(self, instant: Instant) -> None:
        """Keep the symbols that have gone by since the last hit."""
        pattern, reward = self._submitted(instant)
        if instant.enacted.episode_ended or reward > 0:
            self._past, self._misses = (), []
        elif pattern:
            self._misses.append((len(self._past), len(self._past) + len(pattern)))
            self._past += pattern
        elif instant.before and self.actions.is_idle(instant.number):
            self._past += instant.before[0][:1]
        else:
            self._past, self._misses = (), []
        while len(self._past) >= 2 * self._chunk:
            self._shed()
        if self._due <= 0:
            self._revise()

    def forget_situation(self) -> None:
        """Forget the view and what went before it."""
        super().forget_situation()
        self._past, self._misses = (), []

    def _best(self, source: str, posteriors: Mapping[int, float]) -> tuple[float, int]:
        """Return the highest posterior with its length, and give it as a reason."""
        if not posteriors:
            return 0.0, 0
        length = max(posteriors, key=posteriors.__getitem__)
        self.propose(source, self.view[:length], posteriors[length])
        return posteriors[length], length

    def _guesses(self, text: Pattern, start: int, known: Container[int]) -> dict[int, float]:
        """Return the ratio of each substring at `start` that may be a pattern not yet known."""
        _, unknown, _, alphabet = self._grammar
        beliefs = self._beliefs
        slight = beliefs.threshold / 10
        guesses = {}
        for length, factor in self._fragments.evidence(text, start, alphabet):
            if (ratio := unknown[length] * factor) > slight and length not in known:
                # However strong the evidence, it is only one of the undiscovered patterns.
                one = alphabet**length * beliefs.novelty / beliefs.undiscovered(len(self.policies))
                guesses[length] = ratio / (1 + ratio / one)
        return guesses

    def _submitted(self, instant: Instant) -> tuple[Pattern, float]:
        """Return what was submitted from the view, which may be nothing, and its reward."""
        span = self.actions.submitted(instant.number, self.agent.pending)
        if span and instant.before and span[1] <= len(view := instant.before[0]):
            return view[: span[1]], self.agent.repertoire.reward(instant.number, instant.enacted)
        return (), 0.0

    def _explain_past(self) -> None:
        """Draw a segmentation of what lay between two hits, and learn from each of its parts."""
        past = self._past
        gaps, spans = [0], list[tuple[int, int]]()
        if past:
            lattice = Lattice(self._segmenter, past, self._misses, closed=True)
            gaps, spans = lattice.sample(self.agent.random)
        for gap in gaps:
            self._beliefs.gaps[gap] += 1
        place = 0
        for start, end in spans:
            self._set_aside(past[place:start])
            place = end
            # Counting only hits would starve a pattern that is seldom sure enough to submit.
            if policy := self.policy(past[start:end]):
                self.policies.reinforce(policy, 1.0)
                policy.vector[SEEN] = self._beliefs.hits
        self._set_aside(past[place:])

    def _shed(self) -> None:
        """Give up on the oldest symbols, after a long time with no hit."""
        chunk = self._chunk
        if self.agent.learning:
            self._set_aside(self._past[:chunk])
            self._beliefs.gaps[-1] += 1 - self._beliefs.novelty
            self._due -= 4
        self._past = self._past[chunk:]
        self._misses = [(a - chunk, b - chunk) for a, b in self._misses if a >= chunk]

    def _set_aside(self, text: Pattern) -> None:
        for start in range(0, len(text), self._chunk):
            fragment = text[start : start + self._chunk]
            if len(fragment) >= self._lengths[0] and not self.policy(fragment):
                self._unexplained.append(fragment)

    def _revise(self) -> None:
        self._due = REVISION
        self._grammar = self._beliefs.revise(self.patterns, self.policies, self._lengths)
        self.restored()
