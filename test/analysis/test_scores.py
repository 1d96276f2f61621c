import json

import pytest
from recordings import altered, messages, record, write

from eca_ros import live, make_agent, make_world
from eca_ros.analysis.recording import read_recording
from eca_ros.analysis.runs.scores import score


def scored(path):
    return score(read_recording(path).traces[0])


def without_truth(source, path):
    return write(path, [pair for pair in messages(source) if pair[0] != "/truth"])


@pytest.mark.parametrize(
    ("agent", "world", "steps", "names"),
    [
        ("random", "small_loop", 400, ["valence", "bumps"]),
        ("grc", "stripes", 300, ["precision"]),
        ("rsa", "lorenz", 300, ["accuracy"]),
    ],
)
def test_scores_from_the_steps_alone_equal_the_worlds(tmp_path, agent, world, steps, names):
    short = {"samples": 3000} if world == "lorenz" else {}
    bag = record(tmp_path / "bag", agent, world, steps, **short)
    true, found = scored(bag).scores, scored(without_truth(bag, tmp_path / "blind")).scores
    assert all(true[name] for name in names)
    assert [found[name] for name in names] == pytest.approx([true[name] for name in names])


def test_every_hit_in_the_rebuilt_stream_lies_on_a_pattern(tmp_path):
    world = make_world("stripes", occurrences=1500)
    run = scored(record(tmp_path / "bag", "brc", world, None))
    columns, stream = run.trace.columns, run.stream
    found = set()
    for row in run.trace.enacts("hit").nonzero()[0]:
        start = stream.reached[row - 1] + int(columns["argument_1"][row])
        found.add(tuple(stream.items[start : start + int(columns["argument_2"][row])].tolist()))
    assert len(found) > 10
    assert len(found) == pytest.approx(world.scores()["discovery"] * 40 / 100)


def test_the_signal_is_rebuilt_and_the_fixed_delay_plays_it_too(tmp_path):
    run = scored(record(tmp_path / "bag", "rsa", "lorenz", None, samples=2500, noise=0.001))
    world = make_world("lorenz", samples=2500, noise=0.001)
    sensed = [n for e in live(make_agent("fixed-delay", world.coupling), world) for n in e.sensed]
    assert run.stream.items.tolist() == pytest.approx(sensed)
    assert run.baseline == world.scores()
    assert run.baseline["accuracy"] > 2 * run.scores["accuracy"]


@pytest.mark.parametrize("way", ["world", "file", "nonsense"])
def test_the_baseline_opens_nothing_that_a_bag_names(tmp_path, way):
    (trap := tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    (signal := tmp_path / "signal.csv").write_text("z\n" + "1\n2\n3\n2\n" * 200)
    settings = {
        "world": {"world": f"{trap}:World", "seed": 0, "parameters": {}},
        "file": {"world": "lorenz", "seed": 0, "parameters": {"file": str(signal)}},
        "nonsense": {"world": "lorenz", "seed": 0, "parameters": {"samples": [], "name": 1}},
    }[way]
    pairs = messages(record(tmp_path / "real", "rsa", "lorenz", 50, samples=1000))
    run = scored(write(tmp_path / "bag", altered(pairs, "/truth", settings=json.dumps(settings))))
    assert run.baseline == {}
    assert "no fixed-delay baseline" in run.trace.notes[0]
    assert not (tmp_path / "sprung").exists()
