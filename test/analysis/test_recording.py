import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from recordings import altered, changed, drive, messages, record, step_of, within, write

from eca_ros import live, make_agent, make_world
from eca_ros.analysis.recording import read_recording
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Record, Topic
from eca_ros.storage.bags.steps import StepReader, may_be_fault
from eca_ros.storage.bags.writer import BagWriter
from eca_ros.storage.messages.typestore import typestore


def labels(trace):
    return [trace.labels[int(code)] for code in trace.columns["enacted"]]


def only(pairs, *names):
    return [(topic, message) for topic, message in pairs if topic in names]


def test_a_trace_is_what_the_loop_enacted(loop_bag):
    world = make_world("small_loop")
    lived = [
        (each, world.pose) for each in live(make_agent("eca-paper", world.coupling), world, 120)
    ]
    [trace] = read_recording(loop_bag).traces
    assert labels(trace) == [enacted.label for enacted, _ in lived]
    assert trace.columns["value"].tolist() == [
        world.coupling.by_label[enacted.label].value for enacted, _ in lived
    ]
    assert trace.columns["x"].tolist() == [pose.x for _, pose in lived]
    assert trace.columns["level"].max() > 1
    assert trace.world_scores[-1][1]["bumps"] == world.scores()["bumps"]


@pytest.mark.parametrize(
    "kept",
    [
        ["/enacted"],
        ["/decision"],
        ["/coupling", "/intended", "/enacted"],
        ["/intended", "/enacted", "/decision", "/truth"],
    ],
)
def test_repeats_faults_and_disorder_change_nothing(tmp_path, loop_bag, loop, kept):
    faults = [
        ("/enacted", changed(m, fault="scan is stale", label="bump"))
        for _, m in only(loop, "/enacted")[:5]
    ]
    unanswered = [("/enacted", changed(faults[0][1], step=121))]
    pairs = only(loop, *kept) * 2 + faults * 3 + unanswered
    random.Random(0).shuffle(pairs)
    recording = read_recording(write(tmp_path / "bag", pairs))
    assert recording.interactions == 120
    assert labels(recording.traces[0]) == labels(read_recording(loop_bag).traces[0])
    assert recording.traces[0].faults == {"scan is stale": 6}


def test_a_body_with_no_truth_is_followed_by_its_displacements(tmp_path, loop_bag, loop):
    [true] = read_recording(loop_bag).traces
    [reckoned] = read_recording(write(tmp_path / "bag", only(loop, "/enacted"))).traces
    x, y, yaw = true.start
    path = true.columns["x"] - x + 1j * (true.columns["y"] - y)
    found = reckoned.columns["x"] + 1j * reckoned.columns["y"]
    assert not reckoned.true_poses
    assert np.abs(found * np.exp(1j * yaw) - path).max() < 1e-3


def test_an_answer_counts_even_if_the_agent_never_learned_it(tmp_path, loop):
    pairs = altered(loop, "/decision", 50, interrupted=True, enacted="")
    [trace] = read_recording(write(tmp_path / "bag", pairs)).traces
    assert (len(trace), trace.interruptions) == (120, [50])
    unanswered = [pair for pair in pairs if (pair[0], step_of(pair[1])) != ("/enacted", 50)]
    assert read_recording(write(tmp_path / "other", unanswered)).interactions == 119


def test_robots_and_restarts_are_told_apart(tmp_path, loop):
    second = messages(record(tmp_path / "second", "random", steps=30))
    by_hand = altered(only(loop, "/enacted")[:7], "/enacted", run_id="me")
    pairs = within("/a", [*loop, *second]) + within("/b", by_hand) + within("/c", by_hand)
    traces = read_recording(write(tmp_path / "bag", pairs)).traces
    assert [(t.namespace, len(t)) for t in traces] == [
        ("/a", 120),
        ("/a", 30),
        ("/b", 7),
        ("/c", 7),
    ]


def test_a_remapped_topic_stays_with_its_run(tmp_path, loop):
    pairs = [("/body/answers" if topic == "/enacted" else topic, m) for topic, m in loop]
    assert read_recording(write(tmp_path / "bag", pairs)).interactions == 120


@given(st.text(max_size=9), st.text(max_size=9), st.integers(0, 2**64 - 1), st.booleans())
def test_splitting_agrees_with_decoding(loop_bag, loop, first, second, step, little_endian):
    reader = StepReader(Bag(loop_bag))
    first, second = (text.replace("\0", "") for text in (first, second))
    for topic, message in only(loop, "/intended", "/enacted")[:2]:
        other = {"body_id": first} if topic == "/intended" else {"fault": first}
        header = changed(message.header, frame_id=first[::2])
        sent = changed(message, header=header, run_id=second, step=step, **other)
        data = typestore().serialize_cdr(sent, sent.__msgtype__, little_endian=little_endian)
        record = Record(Topic(topic, sent.__msgtype__), 0, bytes(data))
        assert reader.split(record)[:2] == (second, step)
    assert may_be_fault(reader.split(record)[2]) == bool(first)


def test_a_body_that_leaves_its_motion_to_odometry_is_followed_by_that(tmp_path, loop):
    poses, [(_, coupling)] = drive()[:60:2], only(loop, "/coupling")
    steps = zip(only(loop, "/intended"), only(loop, "/enacted"), poses[1:], strict=False)
    pairs = [("/coupling", changed(coupling, uses_odometry=True)), poses[0]]
    for asked, (_, answer), pose in steps:
        pairs += [
            asked,
            ("/enacted", changed(answer, header=pose[1].header, displacement=[])),
            pose,
        ]
    [trace] = read_recording(write(tmp_path / "bag", within("/mine", pairs))).traces
    assert trace.columns["displacement_x"][:21] == pytest.approx([0.05] * 21)
    end = [trace.columns[axis][-1] for axis in ("x", "y", "yaw")]
    assert end == pytest.approx([1.05, 0.1, np.pi / 2])


def test_a_jump_of_the_recorders_clock_does_not_lengthen_a_run(tmp_path, loop):
    writer = BagWriter(tmp_path / "bag")
    for topic, message in loop:
        time = step_of(message) * 10**8 + (step_of(message) > 5) * 1_700_000_000 * 10**9
        kind = message.__msgtype__
        writer.write(topic, kind, time, typestore().serialize_cdr(message, kind))
    writer.close()
    [trace] = read_recording(tmp_path / "bag").traces
    assert trace.columns["time"][-1] == pytest.approx(11.8, abs=0.01)
    assert "clock jumped" in trace.notes[0]
