import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eca_ros import InputError
from eca_ros.eca.agent import EcaParameters
from eca_ros.experiments.design import load_design, make_design
from eca_ros.experiments.journal import fingerprint
from eca_ros.experiments.sweep_file import read_sweep
from eca_ros.experiments.trial import attempt
from eca_ros.resources import resource

CLEAN = """\
agents: [random, eca-paper]
worlds:
  - small_loop
  - {name: room, spatial: false, steps: 50}
parameters:
  noise: [0, 0.1]
seeds: [0, 1, 2]
steps: 1000
shuffle: true
"""
BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.fixture
def design(tmp_path):
    def load(text):
        (tmp_path / "sweep.yaml").write_bytes(text.encode())
        return load_design(tmp_path / "sweep.yaml")

    return load


def test_agents_worlds_values_and_seeds_are_crossed(design):
    trials = design(CLEAN).trials
    runs = {(t.agent, t.world, t.world_parameters["noise"], t.seed, t.steps) for t in trials}
    assert len(trials) == 24
    assert runs == {
        (agent, world, noise, seed, steps)
        for agent in ("random", "eca-paper")
        for world, steps in (("small_loop", 1000), ("room", 50))
        for noise in (0, 0.1)
        for seed in range(3)
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", " \t\n\n"),
        ("\n", "  # why\n"),
        ("agents", "\ufeff---\nagents"),
        ("  ", "\xa0\xa0"),
        ("[random, eca-paper]", "random, eca-paper"),
        ("[random, eca-paper]", "\n- 'random'\n- name: eca-paper"),
        ("[0, 1, 2]", "3"),
        ("[0, 1, 2]", "0-2"),
        ("[0, 1, 2]", "0, 1..2"),
        ("1000", "1e3"),
        ("1000", "1_000"),
        ("1000", "01000"),
        ("[0, 0.1]", "['0.0', 1e-1]"),
        ("noise", "world.noise"),
        ("true", "Yes"),
        ("spatial: false", "parameters: {spatial: off}"),
    ],
)
def test_a_file_reads_the_same_however_it_is_typed(design, old, new):
    assert design(CLEAN.replace(old, new)).trials == design(CLEAN).trials


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("agents", "agent", "line 1: unknown key 'agent'; did you mean 'agents'"),
        ("random", "randon", "line 1: unknown agent 'randon'"),
        ("random", "human", "line 1: a sweep has no keyboard"),
        ("random", "eca-paper", "meets small_loop noise=0 twice"),
        ("[random, eca-paper]", "[]", "line 1: this list is empty"),
        ("small_loop", "absent.txt", "line 3: absent.txt: no such file"),
        ("name: room, ", "", "line 4: an entry with settings needs a name"),
        ("spatial", "spatail", "line 4: unknown parameter 'spatail'; did you mean 'spatial'"),
        ("spatial: false", "start: '9,9,0'", "line 4: start 9,9,0 is not on the floor"),
        ("noise", "nose", "line 6: unknown parameter 'nose'; did you mean 'noise'"),
        ("noise", "agent.noise", "line 6: unknown parameter 'agent.noise'"),
        ("0.1]", "2]", "line 6: noise must be 0 to 1"),
        ("0.1]", "0.0]", "line 6: noise has the same value twice"),
        ("[0, 0.1]", "0,1", "line 6: noise must be a finite number"),
        ("  noise", "\tnoise", "line 6, column 1: not valid YAML"),
        ("noise: [0, 0.1]", "noise=0.1", "line 6: expected lines of `name: value`"),
        ("[0, 1, 2]", "0", "line 7: give 1 to 100,000 seeds"),
        ("[0, 1, 2]", "1,500", "line 7: seeds takes a count"),
        ("[0, 1, 2]", "[1,000]", "line 7: a comma before 000"),
        ("[0, 0.1]", "[0,05]", "line 6: a comma before 05"),
        ("1000", "1.000", "line 8: steps is 1.000, which may hold thousands"),
        ("steps: 50", "steps: [5]", "line 4: steps must be a whole number"),
        ("name: room", "name: [room]", "line 4: expected one value"),
        ("shuffle: true", "evaluate: {step: 5}", "line 9: unknown key 'step'"),
        (CLEAN, BOMB, "stand for too much"),
        ("[0, 1, 2]", "[1, 0-2]", "line 7: a seed is given twice"),
        ("[0, 1, 2]", "99999999999", "line 7: give 1 to 100,000 seeds"),
        ("[0, 1, 2]", "20000", "at most 1,000 conditions and 100,000 runs"),
        ("1000", "-5", "line 8: steps must be"),
        ("shuffle: true", "steps: 5", "line 9: 'steps' is given twice"),
        ("true", "\n" + "- " * 900, "nested too deeply"),
        ("true", "x" * 100_000, "at most 100,000 characters"),
        (CLEAN, "", "no worlds are named"),
        (CLEAN, "worlds: &w [{name: room, agents: *w}]", "holds itself"),
        (CLEAN, "seeds: 3", "no worlds are named"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_line(design, old, new, message):
    with pytest.raises(InputError, match=rf"sweep\.yaml: .*{re.escape(message)}"):
        design(CLEAN.replace(old, new))


def test_every_start_pose_is_a_run_with_a_seed_of_its_own(design):
    (condition,) = design(
        "agents: random\nworlds: {name: small_loop, start: all}\nseeds: 2"
    ).conditions
    assert len({trial.world_parameters["start"] for trial in condition.trials}) == 48
    assert [trial.seed for trial in condition.trials] == list(range(96))


def test_a_parameter_multiplies_only_those_that_have_it(design):
    text = "agents: random\nworlds: [room, lesson_second]\nparameters: {noise: [0, 0.5]}"
    titles = [condition.world.title() for condition in design(text).conditions]
    assert titles == ["room noise=0", "room noise=0.5", "lesson_second"]


def test_a_world_may_have_its_own_agents_and_a_mapping_as_a_value(design):
    text = """
    agents: eca-paper
    worlds:
      - name: gym:FrozenLake-v1
        agents: random
        options:
          is_slippery: no
          map_name: 8x8
        seeds: [4]
    """
    (trial,) = design(text).trials
    assert (trial.agent, trial.seed) == ("random", 4)
    assert trial.world_parameters["options"].split() == ["is_slippery:", "no", "map_name:", "8x8"]


def test_files_are_found_beside_the_sweep(design, tmp_path):
    (tmp_path / "maze.txt").write_text("###\n#^#\n###")
    (trial,) = design("agents: random\nworlds: {name: maze.txt, swap_map: maze.txt}").trials
    assert trial.world == trial.world_parameters["swap_map"] == str(tmp_path / "maze.txt")


@pytest.mark.parametrize(
    "path", sorted(resource("config", "sweeps").glob("*.yaml")), ids=lambda path: path.stem
)
def test_the_shipped_sweeps_are_sound(path):
    assert len(load_design(path).conditions) >= len(read_sweep(path).worlds)


PIECES = [*"[]{}:,-#&*!|>'\"\\\t\n\0 .09é", "&a ", "*a", "? ", "name: ", "<<: ", "null", "1e999"]


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 8), st.sampled_from(PIECES)),
        min_size=1,
        max_size=3,
    )
)
def test_a_damaged_file_gives_a_design_or_one_line(tmp_path_factory, edits):
    text, refusal = CLEAN, ""
    for at, removed, added in edits:
        text = text[:at] + added + text[at + removed :]
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    path.write_bytes(text.encode())
    try:
        assert make_design(read_sweep(path), path.parent).trials
    except InputError as error:
        refusal = str(error)
    assert refusal.count("\n") < 2


def test_an_environment_in_a_file_beside_the_sweep_runs_and_counts_as_its_code(tmp_path):
    source = "import gymnasium\ngymnasium.register('Own-v0', 'gymnasium.envs.toy_text:TaxiEnv')\n"
    (tmp_path / "own.py").write_text(source)
    (tmp_path / "sweep.yaml").write_text("worlds: ['gym:own.py:Own-v0']\nagents: random\nsteps: 5")
    design = load_design(tmp_path / "sweep.yaml")
    assert attempt(design.trials[0]).scores["reward"] < 0
    before = fingerprint(design)
    (tmp_path / "own.py").write_text(source + "# changed")
    assert fingerprint(design) != before


def test_a_file_that_powershell_saved_as_utf_16_reads_the_same(design, tmp_path):
    (tmp_path / "wide.yaml").write_text(CLEAN, encoding="utf-16")
    assert load_design(tmp_path / "wide.yaml").trials == design(CLEAN).trials


@pytest.mark.parametrize(
    "text", ["agents: [{name: eca, KEY: 0.5}]", "agents: [eca]\nparameters: {KEY: 0.5}"]
)
def test_a_renamed_parameter_is_taken_and_a_removed_one_is_named(design, text):
    text += "\nworlds: [small_loop]"
    (trial,) = design(text.replace("KEY", "sequence_foresight")).trials
    assert EcaParameters.of(trial.agent_parameters).sequence_discount == 0.5
    with pytest.raises(InputError, match="'comfort' has been removed"):
        design(text.replace("KEY", "comfort"))
