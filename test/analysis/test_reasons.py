import itertools
import json
import random
import zlib

from eca_ros import Explanation, Proposal
from eca_ros.analysis.runs import reasons
from eca_ros.analysis.runs.reasons import BLOCK, Reasons


def explanation(step):
    weight = random.Random(step).random()
    return Explanation([Proposal(["a"], f"source {step}", weight)], ["a"], step % 3, 2).to_json()


def filled(steps, **options):
    kept = Reasons(**options)
    for step in range(steps):
        assert kept.add(step, explanation(step)) == (2, step % 3, kept.count - 1)
    kept.finish()
    return kept


def text_at(kept, index):
    order, *texts = zlib.decompress(kept.blocks[index // BLOCK]).decode().split("\n")
    return texts[json.loads(order)[index % BLOCK]]


def test_a_short_run_keeps_every_explanation():
    kept = filled(600)
    assert kept.kept == 600
    assert all(text_at(kept, step) == explanation(step) for step in (0, 255, 256, 599))


def test_a_long_run_keeps_its_ends_its_focus_and_an_even_sample(monkeypatch):
    monkeypatch.setattr(reasons, "MAX_BYTES", 100_000)
    kept = filled(20_000, focus=range(12_345, 12_400))
    assert sum(map(len, kept.blocks.values())) <= 100_000
    assert kept.kept < 10_000
    numbers = sorted(kept.blocks)
    assert max(after - before for before, after in itertools.pairwise(numbers)) <= 8
    for step in (0, 2000, 12_345, 19_999):
        assert text_at(kept, step) == explanation(step)


def test_bundles_are_noted_when_they_change():
    kept = Reasons()
    for step, bundles in enumerate([[], [["a"]], [["a"]], [["a", '"bundles":']], []]):
        kept.add(step, Explanation(bundles=bundles).to_json())
    assert kept.bundles == [(1, [["a"]]), (3, [["a", '"bundles":']]), (4, [])]


def test_restless_bundles_are_sampled_up_to_their_last_state():
    kept = Reasons()
    for step in range(9001):
        kept.add(step, Explanation(bundles=[[str(step)]]).to_json())
    kept.finish()
    assert kept.bundles_thinned
    assert len(kept.bundles) <= 2000
    assert kept.bundles[-1] == (9000, [["9000"]])


def test_a_pose_that_changes_is_no_change_of_the_bundles():
    kept = Reasons()
    for step in range(3000):
        kept.add(step, Explanation(bundles=[["a"]], pose=(step, 0, 0)).to_json())
    assert (kept.bundles, kept.bundles_thinned) == ([(0, [["a"]])], False)
