import json
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eca_ros.enaction import state
from eca_ros.memory.utility import UtilityMemory

VERBS = ["reinforce", "reinforce", "decay", "trim", "protect", "release", "discard", "reload"]
STEPS = st.tuples(st.sampled_from(VERBS), st.integers(0, 7), st.integers(-2, 4))


@dataclass
class Owner:
    memory: UtilityMemory[int]


@given(st.lists(STEPS, min_size=30, max_size=40))
def test_it_agrees_with_equation_6_applied_to_every_key(steps):
    memory, utilities, protected = UtilityMemory(3, 0.5), {}, set()
    for verb, key, gain in steps:
        if verb == "reinforce":
            memory.reinforce(key, gain)
            utilities[key] = utilities.get(key, 0) + gain
        elif verb == "decay":
            memory.decay()
            utilities = {each: utility / 2 for each, utility in utilities.items()}
        elif verb == "trim":
            order = sorted(utilities, key=lambda each: (each in protected, utilities[each]))
            assert memory.trim() == order[:-3]
            utilities = {each: utilities[each] for each in utilities if each in order[-3:]}
        elif verb == "reload":
            saved, memory = json.dumps(state.dump(Owner(memory))), UtilityMemory(3, 0.5)
            state.load(Owner(memory), json.loads(saved))
        else:
            getattr(memory, verb)(key)
            protected = protected | {key} if verb == "protect" else protected - {key}
            if verb == "discard":
                utilities.pop(key, None)
        protected &= set(utilities)
        assert [(each, memory.utility(each)) for each in memory] == list(utilities.items())


def test_a_long_life_neither_overflows_nor_changes_the_order():
    memory = UtilityMemory(2, 0.6)
    for _ in range(5_000):
        memory.decay()
        memory.reinforce("often", 0.4)
        memory.reinforce("seldom", 0.1)
    memory.reinforce("new", 0.5)
    assert memory.utility("often") == pytest.approx(1)
    assert memory.trim() == ["seldom"]
    assert memory.ranked() == ["often", "new"]
