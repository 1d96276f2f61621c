"""The default learner for a body: a model of its situations, and value iteration on it.

A recently visited place earns nothing, `caution` adds weight to a painful outcome, and curiosity
fades with use.
"""

from __future__ import annotations

from typing import Any

from eca_ros.eel.decision import draw, weight
from eca_ros.eel.learner import Credit, EelAgent, Experience, Instant, Learner
from eca_ros.eel.parameters import EelParameters
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern
from eca_ros.eel.sensorimotor.representation import AFTER, AT, VISITED, Situations, latest
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.memory.value_iteration import Sweep

GAMMA = 200.0
"""The deformation factor of eq. 9: high, so that only near ties are left to chance."""
SWEEPS = 2
"""Other situations whose value is worked out again at each step."""
CURIOUS_STEPS = 3
"""Steps of full curiosity that each policy in memory earns."""
PATIENCE = 20
"""Steps without a positive value, after which it begins to doubt its first impressions."""
MAX_SUCCESSORS = 16
_END: Pattern = ()


class SensorimotorLearner(Learner):
    """Learns each action's reward and successors in each situation, and acts for the long run.

    Policies on single places generalise: they say what a place affords, and what to expect of an
    action in a situation where it was never tried.
    """

    pattern_forgetting = policy_forgetting = 0.9999
    beta = 0.98

    _values: dict[Pattern, float]
    _sweep: Sweep[Pattern]
    _best: float
    """The best reward so far, or the best value that the body declares."""
    _typical: float
    """The mean size of a reward."""
    _unrewarded: int
    """Steps since the last positive value, in a body that declares one."""

    def __init__(self, agent: EelAgent, parameters: EelParameters) -> None:
        self.policy_share = min(len(agent.repertoire.outcomes), 16)
        self._parameters = parameters
        context = parameters.context or (1 if agent.coupling.open else 2)
        self.situations = Situations(agent, parameters.persistence, context, self._affords)
        super().__init__(agent, self.situations)
        self._values, self._sweep = {}, Sweep()
        self._best, self._typical, self._unrewarded = max(0.0, *agent.repertoire.values), 0.0, 0
        self.working.extend(())

    def decide(self) -> Intended:
        """Draw an action by eq. 9, from how little it falls short of the best."""
        repertoire = self.agent.repertoire
        if len(self.working.patterns) != 1 + len(repertoire.outcomes):
            self.working.extend(())
        situation, *cues = self.working.patterns
        values, self.reasons = [], []
        for action, cue in enumerate(cues):
            policy = self.policies.find(situation, action)
            general = self.policies.find(cue, action)
            values.append(
                self._action_value(policy) if policy else self._untried_value(situation, general)
            )
            number = (
                _likeliest(general) if general and cue[0] == AT else repertoire.outcomes[action][0]
            )
            self.reasons.append((number, "policy" if policy else "curiosity", values[-1]))
        best, scale = max(values), self._typical or 1.0
        weights = [weight(1 - (best - value) / scale, GAMMA) for value in values]
        return repertoire.intentions[self.reasons[draw(weights, self.agent.random)][0]]

    def credit(self, instant: Instant) -> Credit:
        """Credit the situation, and the action's cue, with the reward and with what followed."""
        before, number, enacted = instant
        action = self.agent.repertoire.action_of[number]
        if len(before) <= 1 + action:
            return Credit(elapsed=0)
        situation, cue = before[0], before[1 + action]
        reward = self._shaped_reward(number, enacted, cue)
        successor = _END if enacted.episode_ended else self.working.patterns[0]
        experiences = [Experience(situation, action, reward, 1.0, successor)]
        if cue != situation:
            outcome = (number,) if cue[0] == AT else None
            experiences.append(Experience(cue, action, reward, 1.0, outcome))
        return Credit({situation: 1.0, cue: 1.0}, experiences)

    def refine(self, policy: Policy, experience: Experience) -> None:
        """Move the policy's transition probabilities toward what followed."""
        if (successor := experience.detail) is None:
            return
        step = self.policies.step_size(policy)
        chances = {each: chance * (1 - step) for each, chance in policy.successors.items()}
        if successor not in chances and len(chances) >= MAX_SUCCESSORS:
            step += chances.pop(min(chances, key=chances.__getitem__))
        chances[successor] = chances.get(successor, 0.0) + step
        policy.successors = chances

    def forget(self, pattern: Pattern) -> None:
        """Drop its policies and its value."""
        for action in range(len(self.agent.repertoire.outcomes)):
            if policy := self.policies.find(pattern, action):
                self.policies.discard(policy)
        self._values.pop(pattern, None)
        self._sweep.discard(pattern)

    def prepare(self, instant: Instant) -> None:
        """Back up the situation that was left, and a few others."""
        if self.agent.learning and instant.before:
            if (situation := instant.before[0]) in self.patterns:
                self._sweep.add(situation)
                self._back_up(situation)
            self._sweep.run(self._back_up, SWEEPS)

    def describe(self, policy: Policy) -> dict[str, Any]:
        """Add a situation's policy's value in the long run."""
        if policy.pattern not in self._values:
            return {}
        return {"long_run_reward": round(policy.expected_reward + self._future(policy), 3)}

    def _shaped_reward(self, number: int, enacted: Enacted, cue: Pattern) -> float:
        """Return the reward as it counts: less for going back, and for a gamble that hurt."""
        repertoire = self.agent.repertoire
        reward = repertoire.reward(number, enacted)
        self._best = max(self._best, reward)
        self._typical += (abs(reward) - self._typical) / min(self.agent.age + 1, 1_000)
        self._unrewarded = (
            self._unrewarded + 1 if self._best > 0 >= reward and enacted.reward is None else 0
        )
        if reward > 0:
            return 0.0 if cue == (AT, VISITED) else reward
        if reward < 0 and enacted.reward is None:
            best = max(
                repertoire.values[n] for n in repertoire.outcomes[repertoire.action_of[number]]
            )
            return reward - self._parameters.caution * max(best - reward, 0.0)
        return reward

    def _affords(self, content: int) -> int:
        """Return what the most rewarding action gives at a place with this content, if known."""
        policy = self.policies.find((AT, content), self.situations.main_action())
        return _likeliest(policy) if policy else content

    def _back_up(self, situation: Pattern) -> float:
        """Apply Bellman's equation to a situation, and return how much its value changed."""
        values, painful, actions = [], True, len(self.agent.repertoire.outcomes)
        for action in range(actions):
            if policy := self.policies.find(situation, action):
                values.append(self._action_value(policy))
                painful = painful and policy.expected_reward < -self._typical
            elif situation[0] == AFTER:
                # With no places to go by, what is untried has to draw the body from afar.
                general = self.policies.find(latest(situation), action)
                values.append(self._untried_value(situation, general))
        # Valued by a painful first choice, a situation would be shunned before the rest were tried.
        if painful and len(values) < actions:
            return 0.0
        before = self._values.get(situation, 0.0)
        self._values[situation] = value = max(values, default=0.0)
        return value - before

    def _action_value(self, policy: Policy) -> float:
        """Return a policy's reward in the long run, with curiosity for one that is seldom used."""
        return (
            policy.expected_reward
            + self._future(policy)
            + self._curiosity(self.policies.utility(policy))
        )

    def _future(self, policy: Policy) -> float:
        # A situation that has no value yet is taken to be as good as this one.
        value, usual = self._values.get, self._values.get(policy.pattern, 0.0)
        return self._parameters.discount * sum(
            [
                share * value(successor, usual)
                for successor, share in policy.successors.items()
                if successor
            ]
        )

    def _untried_value(self, situation: Pattern, general: Policy | None) -> float:
        """Return the value of an action that was never tried in this situation."""
        reward = general.expected_reward if general else self._curiosity(0.0)
        future = self._parameters.discount * self._values.get(situation, 0.0)
        return reward + future + self._curiosity(0.0)

    def _curiosity(self, uses: float) -> float:
        if not self.agent.learning:
            return 0.0
        # It fades once life is long beside what there has been to find, and returns without reward.
        novelty = min(1.0, CURIOUS_STEPS * (len(self.policies) + 1) / (self.agent.age + 1))
        return (
            max(novelty, self._unrewarded / PATIENCE - 1)
            * self._parameters.curiosity
            * (self._best or self._typical or 1.0)
            / (1 + uses)
        )


def _likeliest(policy: Policy) -> int:
    """Return the commonest outcome of a policy on one place."""
    return int(max(policy.successors, key=policy.successors.__getitem__)[0])
