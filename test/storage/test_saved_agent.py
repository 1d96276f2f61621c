import contextlib
import gzip
import json
import pickle
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eca_ros import (
    InputError,
    Interaction,
    Parameters,
    catalog,
    live,
    load_agent,
    make_agent,
    make_world,
    parameter,
    save_agent,
)
from eca_ros.baselines.chance import RandomAgent
from eca_ros.catalog import decode_agent, encode_agent
from eca_ros.storage.agents import saved_agent

OWN_AGENT = Path(__file__).parents[2] / "examples/own_agent.py"


def trained(name="eca", world_name="small_loop", steps=300):
    world = make_world(world_name)
    agent = make_agent(name, world.coupling)
    list(live(agent, world, steps))
    return agent


def altered(content, **fields):
    return gzip.compress(json.dumps(json.loads(gzip.decompress(content)) | fields).encode())


def test_saving_replaces_exactly_that_file(tmp_path):
    path = tmp_path / "no suffix"
    path.write_text("old")
    save_agent(trained(), path)
    assert list(tmp_path.iterdir()) == [path]
    assert load_agent(path).age == 300


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: b"", "not a saved agent"),
        (lambda content: content[:-9], "damaged"),
        (lambda content: content[:99] + bytes([content[99] ^ 1]) + content[100:], "damaged"),
        (lambda content: gzip.compress(b"[" * 100_000), "damaged"),
        (
            lambda content: altered(content, format_version=saved_agent.FORMAT_VERSION + 1),
            "newer eca_ros",
        ),
        (lambda content: altered(content, snapshot={}), "damaged"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_left_as_it_was(tmp_path, spoil, cause):
    path = tmp_path / "robot.eca"
    content = spoil(encode_agent(trained()))
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"robot.eca: .*{cause}"):
        load_agent(path)
    assert path.read_bytes() == content


def test_unpacking_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(saved_agent, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="at most 1 MiB"):
        decode_agent(gzip.compress(bytes(2**24)))


def test_an_unrelated_body_is_refused(tmp_path):
    save_agent(trained(), tmp_path / "robot.eca")
    with pytest.raises(InputError, match="unrelated coupling: this body has no interaction"):
        load_agent(tmp_path / "robot.eca", make_world("lesson_constant").coupling)


@pytest.mark.parametrize("name", ["eca", "eca-paper", "eel"])
def test_another_place_size_changes_no_decision(tmp_path, name):
    save_agent(trained(name), tmp_path / "robot.eca")
    lives = []
    for place_size in (0.5, 2.0):
        world = make_world("small_loop", place_size=place_size)
        agent = load_agent(tmp_path / "robot.eca", world.coupling)
        lives.append([enacted.label for enacted in live(agent, world, 200)])
    assert lives[0] == lives[1]
    assert agent.age == 500


@pytest.mark.parametrize("name", ["eca", "eca-paper", "eca-sequential", "eel"])
def test_a_body_with_added_interactions_in_another_order_keeps_the_knowledge(tmp_path, name):
    agent = trained(name)
    save_agent(agent, tmp_path / "robot.eca")
    world = make_world("food")
    added = [Interaction("beep", action="beep", value=-1), *reversed(world.coupling.interactions)]
    loaded = load_agent(tmp_path / "robot.eca", replace(world.coupling, interactions=added))
    assert loaded.knowledge() == agent.knowledge()
    loaded = load_agent(tmp_path / "robot.eca", world.coupling)
    list(live(loaded, world, 200))
    assert decode_agent(encode_agent(loaded)).knowledge() == loaded.knowledge()


JUNK = st.sampled_from([None, -1, 10**30, 1e308, float("nan"), "", "x", [], [[]], {}, True])


@pytest.mark.parametrize(
    ("name", "world"),
    [("eca", "small_loop"), ("eca-paper", "small_loop"), ("eel", "stripes"), ("eel", "lorenz")],
)
def test_a_forged_file_opens_or_is_refused(name, world):
    text = gzip.decompress(encode_agent(trained(name, world, 120)))

    @settings(max_examples=150)
    @given(st.lists(st.integers(0, 999), min_size=1, max_size=6), JUNK)
    def forge(path, junk):
        holder, key = (top := {"file": json.loads(text)}), "file"
        for choice in path:
            if not (isinstance(inner := holder[key], dict | list) and inner):
                break
            keys = list(inner) if isinstance(inner, dict) else range(len(inner))
            holder, key = inner, keys[choice % len(keys)]
        holder[key] = junk
        with contextlib.suppress(InputError):
            assert decode_agent(gzip.compress(json.dumps(top["file"]).encode(), 1)).name == name

    forge()


@pytest.mark.parametrize("copy_of", [deepcopy, lambda agent: pickle.loads(pickle.dumps(agent))])
@pytest.mark.parametrize(
    ("name", "world"),
    [
        ("eca", "small_loop"),
        ("eca-paper", "small_loop"),
        ("eel", "stripes"),
        ("eel", "lorenz"),
        ("brc", "stripes"),
        ("fixed-delay", "lorenz"),
        (f"{OWN_AGENT}:Repeater", "small_loop"),
    ],
)
def test_a_copy_lives_the_same_life_apart(name, world, copy_of):
    agent = trained(name, world)
    agent.intend()
    twin = copy_of(agent)
    lives = [list(live(each, make_world(world, seed=1), 100)) for each in (agent, twin)]
    assert lives[0] == lives[1]
    assert (twin.name, twin.age, twin.knowledge()) == (name, agent.age, agent.knowledge())


@dataclass(frozen=True)
class LaterParameters(Parameters):
    retired: ClassVar = {"delay": "wait", "probability": None}
    wait: int = parameter(1, "")


class Later(RandomAgent):
    Parameters = LaterParameters


@pytest.mark.parametrize(("name", "wait"), [("fixed-delay", 34), ("rsa", 1)])
def test_retired_parameters_are_renamed_or_dropped_in_files_and_bags(monkeypatch, name, wait):
    old = trained(name, "lorenz", steps=0)
    content, run = altered(encode_agent(old), snapshot={}), catalog.describe_run(old)
    monkeypatch.setitem(catalog.AGENTS, name, f"{__name__}:Later")
    assert decode_agent(content).parameters == LaterParameters(wait)
    assert catalog.restart_run(run).parameters == LaterParameters(wait)
