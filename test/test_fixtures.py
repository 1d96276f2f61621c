"""Files that a released version wrote, which every later version must open whole."""

import json
from pathlib import Path

import pytest

from eca_ros import catalog, live, load_agent, make_world
from eca_ros.analysis.report import write_report
from eca_ros.storage.agents.saved_agent import FORMAT_VERSION
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages.parsing import read_decision, read_run

FIXTURES = Path(__file__).parent / "fixtures"
SAVED = sorted(FIXTURES.glob("format-*/*.eca"))


def test_the_fixtures_have_an_agent_of_each_kind():
    assert {load_agent(path).name for path in SAVED} == set(catalog.AGENTS) - {"human"}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_each_format_has_fixtures(version):
    assert len(list(FIXTURES.glob(f"format-{version}/*.eca"))) >= 15


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_agent_knows_what_it_knew_and_lives_on(path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    agent = load_agent(path)
    assert agent.age == expected["age"]
    known = json.loads(json.dumps(agent.knowledge()))
    assert {kind: known[kind] for kind in expected["knowledge"]} == expected["knowledge"]
    assert not any(known[kind] for kind in known.keys() - expected["knowledge"].keys())
    agent.interrupt()
    list(live(agent, make_world(expected["world"], **expected["parameters"]), 100))
    assert agent.age == expected["age"] + 100


@pytest.mark.parametrize("bag", sorted(FIXTURES.glob("format-*/bag")), ids=lambda p: p.parent.name)
def test_a_bag_opens_whole(bag, tmp_path):
    summary = write_report(bag, tmp_path / "report.html")
    assert (summary["interactions"], summary["losses"]) == (60, [])
    decisions = [read_decision(message) for _, _, message in Bag(bag).messages({"/decision"})]
    assert [decision.step for decision in decisions] == list(range(1, 61))
    (run,) = (read_run(message) for _, _, message in Bag(bag).messages({"/run"}))
    assert catalog.restart_run(run).age == 40
