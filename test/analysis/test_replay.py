import json
from pathlib import Path

import pytest
from recordings import altered, changed, messages, record, step_of, within, write

from eca_ros import catalog, live, load_agent, make_agent, make_world
from eca_ros.cli.main import main
from eca_ros.enaction.loop import StepCounter
from eca_ros.storage.bags.run_writer import RunWriter


@pytest.fixture
def replay(capsys):
    def run(*arguments):
        status = main(["replay", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def at(pairs, topic, step):
    return next(m for name, m in pairs if name == topic and step_of(m) == step)


@pytest.mark.parametrize(
    ("agent", "world", "parameters"),
    [
        ("eca", "small_loop", {"noise": 0.1}),
        ("eca-paper", "free_loop", {"noise": 0.05}),
        ("eel", "stripes", {"occurrences": 200}),
        ("eel", "lorenz", {"samples": 1500, "noise": 0.5}),
    ],
)
def test_a_run_replays_with_no_difference(tmp_path, replay, agent, world, parameters):
    status, out, _ = replay(record(tmp_path / "bag", agent, world, 150, 3, **parameters))
    assert (status, out) == (0, f"{agent}: 150 decisions replayed with no difference.\n")


def test_a_resumed_and_interrupted_run_replays(tmp_path, replay):
    world = make_world("small_loop")
    agent = make_agent("eca-paper", world.coupling)
    list(live(agent, world, 40))
    life = StepCounter(agent)
    with RunWriter(tmp_path / "bag", catalog.describe_run(agent), agent, world) as writer:
        for step in range(60):
            writer.add(life.learn(world.enact(life.intend())) if step % 7 else life.interrupt())
    assert replay(tmp_path / "bag")[0] == 0


@pytest.mark.parametrize("step", [1, 60, 120])
@pytest.mark.parametrize(
    ("topic", "fields"),
    [
        ("/enacted", {"label": "no such label"}),
        ("/enacted", {"position": []}),
        ("/enacted", {"reward": (float("nan"),)}),
        ("/decision", {"enacted": "bump"}),
        ("/decision", {"displacement": (0.5, 0.0, 0.0)}),
        ("/decision", {"position": (1.0,)}),
        ("/decision", {"intended": "bump"}),
        ("/decision", {"explanation": "[]"}),
        ("/intended", {"label": "bump"}),
    ],
)
def test_one_altered_message_is_caught_at_its_step(tmp_path, replay, loop, step, topic, fields):
    bag = write(tmp_path / "bag", altered(loop, topic, step, **fields))
    status, out, _ = replay(bag, "--json")
    assert status == 1
    assert json.loads(out)["runs"][0]["difference"]["step"] == step


def test_the_reasons_of_another_step_of_a_habit_are_caught(tmp_path, replay):
    pairs = messages(record(tmp_path / "whole", "eca", "small_loop", 300, 3))
    text = at(pairs, "/decision", 249).explanation
    assert '"habit"' in text
    bag = write(tmp_path / "bag", altered(pairs, "/decision", 250, explanation=text))
    status, out, _ = replay(bag)
    assert status == 1
    assert "step 250 differs" in out


def test_an_outcome_altered_everywhere_changes_a_later_decision(tmp_path, replay, loop):
    step = next(m.step for topic, m in loop if topic == "/enacted" and m.label == "feel_left_wall")
    pairs = altered(loop, "/enacted", step, label="feel_left_empty")
    bag = write(tmp_path / "bag", altered(pairs, "/decision", step, enacted="feel_left_empty"))
    status, out, _ = replay(bag)
    assert status == 1
    assert f"step {step + 1} differs" in out
    assert out.count("proposal  ") == 2
    assert out.count("curiosity") >= 2


def test_a_body_may_leave_its_displacement_to_odometry(tmp_path, replay, loop):
    assert replay(write(tmp_path / "bag", altered(loop, "/enacted", displacement=[])))[0] == 0


def test_several_robots_with_repeats_faults_and_a_late_run_message(tmp_path, replay, loop):
    other = messages(record(tmp_path / "other", "random", steps=120))
    fault = ("/enacted", changed(at(loop, "/enacted", 9), label="", fault="odom is stale"))
    first = within("/a", [fault, *loop[2:], *loop[:2]])
    pairs = [p for both in zip(first, [*within("/b", other), first[0]], strict=True) for p in both]
    bag = write(tmp_path / "bag", [pair for pair in pairs for _ in range(2)])
    status, out, _ = replay(bag)
    assert (status, out.count("120 decisions replayed with no difference")) == (0, 2)
    status, _, error = replay(bag, "--save", tmp_path / "b.eca")
    assert (status, "--run" in error) == (2, True)
    assert replay(bag, "--run", "/b", "--save", tmp_path / "b.eca")[0] == 0
    assert load_agent(tmp_path / "b.eca").name == "random"


def test_a_saved_moment_goes_on_as_the_recording_did(tmp_path, replay, loop_bag, loop):
    assert replay(loop_bag, "--until", 70, "--save", tmp_path / "then.eca")[0] == 0
    world = make_world("small_loop")
    list(live(make_agent("eca-paper", world.coupling), world, 70))
    rest = [enacted.label for enacted in live(load_agent(tmp_path / "then.eca"), world, 50)]
    assert rest == [m.label for topic, m in loop if topic == "/enacted"][70:]
    saved = (tmp_path / "then.eca").read_bytes()
    assert replay(loop_bag, "--save", tmp_path / "then.eca")[0] == 2
    assert (tmp_path / "then.eca").read_bytes() == saved
    assert replay(loop_bag, "--until", 121, "--save", tmp_path / "never.eca")[0] == 2
    assert not (tmp_path / "never.eca").exists()


@pytest.mark.parametrize(
    ("keep", "lacks"),
    [
        (lambda topic, step: step == 0 or step > 30, "steps 1 to 30, as it began in mid-run"),
        (lambda topic, step: step > 30, "`run` message"),
        (lambda topic, step: topic != "/decision", "`decision` topic"),
        (lambda topic, step: step != 44, "past step 43: the bag lacks the decision of step 44"),
        (lambda topic, step: topic == "/coupling", "nothing to replay"),
    ],
)
def test_replay_says_what_a_bag_lacks(tmp_path, replay, loop, keep, lacks):
    bag = write(tmp_path / "bag", [(t, m) for t, m in loop if keep(t, step_of(m))])
    status, _, error = replay(bag)
    assert status == 2
    assert lacks in error
    assert error.count("\n") == 1


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"agent": "human"}, "a person"),
        ({"parameters": "{"}, "malformed"),
        ({"parameters": '{"seed": 1}'}, "seed"),
        ({"state": (1, 2, 3)}, "cannot replay"),
    ],
)
def test_a_run_that_cannot_be_restarted_is_refused(tmp_path, replay, loop, fields, reason):
    status, _, error = replay(write(tmp_path / "bag", altered(loop, "/run", **fields)))
    assert (status, reason in error) == (2, True)


def test_only_the_user_names_code_to_load(tmp_path, replay):
    (code := tmp_path / "mine.py").write_text(
        f"open({str(tmp_path / 'loaded')!r}, 'w').close()\n"
        "from eca_ros.baselines.chance import RandomAgent as Mine\n"
    )
    pairs = messages(record(tmp_path / "random", "random", steps=10))
    bag = write(tmp_path / "bag", altered(pairs, "/run", agent=f"{code}:Mine"))
    status, _, error = replay(bag)
    assert (status, "--agent" in error) == (2, True)
    assert not (tmp_path / "loaded").exists()
    assert replay(bag, "--agent", f"{code}:Mine")[0] == 0
    assert (tmp_path / "loaded").exists()


def test_another_agent_is_never_said_to_have_decided_the_same(loop_bag, replay):
    status, _, error = replay(loop_bag, "--agent", "eel")
    assert (status, "recorded by eca-paper" in error) == (2, True)
    assert replay(loop_bag, "--agent", "eca-paper")[0] == 0


@pytest.mark.parametrize(
    ("agent", "world"),
    [
        ("eca", "small_loop"),
        ("eca-paper", "small_loop"),
        ("eel", "stripes"),
        ("eel", "lorenz"),
        ("eca", "gym:FrozenLake-v1"),
    ],
)
def test_an_agent_is_rebuilt_from_what_another_version_lived(tmp_path, replay, agent, world):
    # Chance stands in for an older agent that chose otherwise.
    chooser = {"stripes": "brc", "lorenz": "rsa"}.get(world, "random")
    pairs = messages(record(tmp_path / "lived", chooser, world, 300))
    bag = write(
        tmp_path / "bag", altered(pairs, "/run", agent=agent, parameters="", version="0.0.9")
    )
    status, out, _ = replay(bag)
    assert (status, "Recorded by eca_ros 0.0.9" in out) == (1, True)
    assert replay(bag, "--until", 250, "--save", tmp_path / "then.eca")[0] == 0
    rebuilt = load_agent(tmp_path / "then.eca")
    assert rebuilt.age == 250
    assert any(rebuilt.knowledge().values())
    rebuilt.interrupt()
    assert len(list(live(rebuilt, make_world(world), 50))) == 50


def test_this_version_is_never_rebuilt_past_a_difference(tmp_path, replay, loop):
    bag = write(tmp_path / "bag", altered(loop, "/run", agent="random", parameters=""))
    assert replay(bag, "--save", tmp_path / "then.eca")[0] == 1
    assert not (tmp_path / "then.eca").exists()


def test_the_first_releases_bag_gives_back_its_agent(tmp_path, replay):
    bag = Path(__file__).parents[1] / "fixtures/format-1/bag"
    status, out, _ = replay(bag, "--until", 50, "--save", tmp_path / "then.eca")
    assert (status, "Recorded by eca_ros 0.1.0" in out) == (0, True)
    assert load_agent(tmp_path / "then.eca").age == 40 + 50
