import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eca_ros import Enacted, Explanation, Intended, Motion, World
from eca_ros.enaction.loop import Decision
from eca_ros.storage.bags.records import Record, Topic
from eca_ros.storage.bags.steps import StepReader
from eca_ros.storage.messages import types
from eca_ros.storage.messages.building import Messages
from eca_ros.storage.messages.cdr import StepPacker
from eca_ros.storage.messages.typestore import typestore

TEXT = st.text("aé→", max_size=9)
NUMBER = st.integers(-30, 30).map(lambda n: n / 10)
MOTION = st.none() | st.builds(Motion, NUMBER, NUMBER, NUMBER)
INTENDED = st.builds(Intended, TEXT, st.lists(st.integers(-5, 5), max_size=3).map(tuple))
ENACTED = st.builds(
    Enacted,
    TEXT,
    st.none() | st.tuples(NUMBER, NUMBER),
    MOTION,
    st.none() | NUMBER,
    st.lists(NUMBER, max_size=3).map(tuple),
    st.booleans(),
)
STAMP, STEP = 1_700_000_000_123_456_789, 77


class Still(World):
    def enact(self, intended):
        raise NotImplementedError


def serialized(message):
    return bytes(typestore().serialize_cdr(message, message.__msgtype__))


@given(TEXT, TEXT, TEXT, INTENDED, ENACTED, st.booleans(), MOTION, st.dictionaries(TEXT, NUMBER))
def test_the_packed_bytes_are_those_of_rosbags_and_are_read_back(
    run, body, frame, intended, enacted, interrupted, pose, scores
):
    pack, build = StepPacker(run, body, frame), Messages(typestore().types.__getitem__, np.asarray)
    header, world = build.header(STAMP, frame), Still()
    world.pose, world.scores = pose, lambda: scores
    decision = Decision(STEP, intended, Explanation(purpose=run), None if interrupted else enacted)
    build.truth(world, header, run, 0)  # The first holds the scene.
    for packed, message in (
        (pack.intended(intended, STAMP, STEP), build.intended(intended, header, body, run, STEP)),
        (pack.enacted(enacted, STAMP, STEP), build.enacted(enacted, header, run, STEP)),
        (pack.decision(decision, STAMP), build.decision(decision, header, run)),
        (pack.truth(world.truth(), STAMP, STEP), build.truth(world, header, run, STEP)),
    ):
        assert packed == serialized(message)

    reader, outcome = StepReader(None), decision.enacted or Enacted("")
    *_, rest = reader.split(Record(Topic("", types.DECISION), 0, pack.decision(decision, STAMP)))
    geometry = outcome.position or (), outcome.displacement or ()
    reward = () if outcome.reward is None else (outcome.reward,)
    turn = intended, interrupted, outcome.label, *geometry, reward
    assert reader.decision(rest) == (turn, *outcome[4:], decision.explanation.to_json())
    for step in (0, STEP):
        data = serialized(build.truth(world, header, run, step))
        *_, rest = reader.split(Record(Topic("", types.TRUTH), 0, data))
        assert reader.truth(rest) == (pose or (), step == 0)
