import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from eca_ros import InputError, Intended, live, make_agent, make_world
from eca_ros.conformance import check_world

SPACES = {
    "offset": spaces.Discrete(3, start=-1),
    "multi": spaces.MultiDiscrete([[2, 3]], start=[[1, 0]]),
    "binary": spaces.MultiBinary(2),
    "box": spaces.Box(0, 1, (2, 2), np.uint8),
    "wide": spaces.Box(0, 0, (40, 40), np.int64),
    "nested": spaces.Dict(
        a=spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(1)]),
        b=spaces.Text(1, charset="x, "),
    ),
    "parts": spaces.Dict(
        a=spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(1)]), b=spaces.Discrete(3)
    ),
    "floats": spaces.Dict(a=spaces.Box(0, 1, (2,))),
    "image": spaces.Box(0, 255, (210, 160, 3), np.uint8),
    "sequence": spaces.Sequence(spaces.Discrete(2)),
    "many": spaces.MultiBinary(64),
}


class Sampler(gymnasium.Env):
    def __init__(self, sees="offset", does="offset"):
        self.observation_space, self.action_space = SPACES[sees], SPACES[does]
        self.done = set()

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        assert action in self.action_space
        self.done.add(str(action))
        return self.observation_space.sample(), np.float32(0.5), False, False, {}


gymnasium.register("Sampler-v0", Sampler)


@pytest.mark.parametrize(
    ("sees", "count"),
    [("offset", 3), ("multi", 6), ("binary", 4), ("box", 16), ("wide", 1), ("nested", 12)],
)
def test_each_observation_has_one_outcome_of_its_own(sees, count):
    world = make_world("gym:Sampler-v0", options=f"sees: {sees}")
    assert len({world.enact(Intended("a0")).label for _ in range(300)}) == count


@pytest.mark.parametrize(
    ("does", "count"), [("offset", 3), ("multi", 6), ("binary", 4), ("box", 16), ("parts", 12)]
)
def test_every_action_is_offered(does, count):
    world = make_world("gym:Sampler-v0", options=f"{{does: {does}}}")
    for interaction in world.coupling.interactions:
        assert world.enact(Intended(interaction.label)).reward == 0.5
    assert len(world.environment.unwrapped.done) == count


@pytest.mark.parametrize(
    ("name", "options", "problem"),
    [
        ("CartPole-v1", "", "Box that is not finite"),
        ("Pendulum-v1", "", "actions are a Box"),
        ("Sampler-v0", "sees: floats", "not finite"),
        ("Sampler-v0", "sees: sequence", "not finite"),
        ("Sampler-v0", "sees: image", "limit is 4,096"),
        ("Sampler-v0", "does: many", "more than 4,096 actions"),
        ("Sampler-v0", "colour: red", "colour"),
        ("Sampler-v0", "colour=red", "YAML mapping"),
        ("FrozenLake-v1", "map_name: 9x9", "knows no '9x9'"),
        ("Sampler-v0", "does: floats", "actions are a Box"),
        ("FrozenLak-v1", "", "FrozenLake"),
        ("absent_package:Task-v0", "", "absent_package"),
        ("", "", "cannot make"),
    ],
)
def test_what_cannot_be_a_world_is_refused(name, options, problem):
    with pytest.raises(InputError, match=problem):
        make_world(f"gym:{name}", options=options)


@pytest.mark.parametrize("answer", [(0, 1.0, False, {}), (0, np.ones(2), False, False, {})])
def test_a_step_that_breaks_gymnasiums_contract_is_named(answer):
    world = make_world("gym:Sampler-v0")
    world.environment.unwrapped.step = lambda _: answer
    with pytest.raises(InputError, match="Sampler-v0 must return an observation, one reward"):
        world.enact(Intended("a0"))


def test_an_episodes_end_shows_the_next_ones_first_observation():
    world = make_world("gym:FrozenLake-v1", options="{is_slippery: false, max_episode_steps: 6}")
    *way, goal = (world.enact(Intended(f"a{action}")) for action in (1, 1, 2, 1, 2, 2))
    assert [each.label for each in way] == ["a1:4", "a1:8", "a2:9", "a1:13", "a2:14"]
    assert not any(each.episode_ended or each.reward for each in way)
    assert (goal.label, goal.reward, goal.episode_ended) == ("a2:end:0", 1, True)
    assert [world.enact(Intended("a0")) for _ in range(6)][-1].label == "a0:timeout:0"
    assert world.scores() == {"episodes": 2, "return": 0.5, "reward": 1}


@pytest.mark.parametrize(
    ("name", "chance"), [("popgym-RepeatPreviousEasy-v0", -0.5), ("MiniGrid-Empty-5x5-v0", 0.18)]
)
def test_outside_tasks_conform_and_pay_chance_its_known_return(name, chance):
    check_world(f"gym:{name}", steps=120)
    world = make_world(f"gym:{name}")
    list(live(make_agent("random", world.coupling), world, 6000))
    assert world.scores()["return"] == pytest.approx(chance, abs=0.1)


class Masked(gymnasium.Env):
    """Allows one action, which changes at each step."""

    observation_space = spaces.Discrete(1)

    def __init__(self, parts):
        self.parts, self.turn = parts, 0
        self.action_space = spaces.MultiDiscrete([3, 2]) if parts else spaces.Discrete(3)

    def info(self):
        mask = np.arange(3) == self.turn % 3
        return {"action_mask": (mask, np.array([0, 1])) if self.parts else mask}

    def reset(self, *, seed=None, options=None):
        self.turn = 0
        return 0, self.info()

    def step(self, action):
        legal = np.ravel(action).tolist() == [self.turn % 3, 1][: 1 + self.parts]
        self.turn += 1
        return 0, float(legal), self.turn == 5, False, self.info()


gymnasium.register("test/Masked-v0", Masked)


@pytest.mark.parametrize("parts", [False, True])
def test_a_masked_action_is_never_played(parts):
    def scores(**settings):
        world = make_world("gym:test/Masked-v0", options=f"{{parts: {parts}}}", **settings)
        list(live(make_agent("random", world.coupling), world, 60))
        return world.scores()

    assert scores()["reward"] == 60
    assert 30 < scores()["masked"] < 60
    assert scores(masks=False)["reward"] < 30
