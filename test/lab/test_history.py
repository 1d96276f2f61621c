import tracemalloc

from eca_ros import Coupling, Enacted, Explanation, Intended, Interaction
from eca_ros.lab import frames
from eca_ros.lab.history import History


def extend(history, steps):
    for _ in range(steps):
        history.intend(Intended("a"), Explanation(purpose=f"step {history.step + 1}"))
        history.enact(Enacted("a", reward=history.step + 1), None)


def test_any_step_can_be_had_again_and_memory_does_not_grow():
    history = History({"agent": "any"}, Coupling([Interaction("a", "a", 0)]))
    tracemalloc.start()
    extend(history, 2048)
    before, _ = tracemalloc.get_traced_memory()
    extend(history, 8192)
    after, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert after - before < 100_000
    for step in (1, 256, 257, 5000, 9728, 9729, 10_240):
        run = frames.moment(history, step)
        assert run["columns"]["value"] == list(range(max(step - 299, 1), step + 1))
        assert f'"step {step}"' in run["reasons"][-1]
        assert step in frames.stretch(history, step)["columns"]["step"]
    history.close()
