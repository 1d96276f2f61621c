import shutil

import pytest
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory

from eca_ros import InputError, make_agent, make_world
from eca_ros.catalog import describe_run
from eca_ros.enaction.loop import trace
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.run_writer import RunWriter
from eca_ros.storage.bags.writer import BagWriter

EMPTY_STRING = b"\0\1\0\0\1\0\0\0\0"


def test_an_independent_reader_reads_a_run(tmp_path):
    world = make_world("small_loop")
    agent = make_agent("random", world.coupling)
    labels = []
    with RunWriter(tmp_path / "bag", describe_run(agent), agent, world) as writer:
        for decision in trace(agent, world, 50):
            writer.add(decision)
            labels.append(decision.enacted.label)
    with next((tmp_path / "bag").glob("*.mcap")).open("rb") as file:
        reader = make_reader(file, decoder_factories=[DecoderFactory()])
        read = [
            (each.channel.topic, each.decoded_message) for each in reader.iter_decoded_messages()
        ]
    assert [message.label for topic, message in read if topic == "/enacted"] == labels
    assert [message.enacted for topic, message in read if topic == "/decision"] == labels


def test_what_was_flushed_is_readable_without_closing(tmp_path):
    writer = BagWriter(tmp_path / "bag")
    for time in range(3):
        writer.write("/note", "std_msgs/msg/String", time, EMPTY_STRING)
    writer.flush()
    shutil.copytree(tmp_path / "bag", tmp_path / "killed")
    writer.close()
    assert Bag(tmp_path / "killed").counts == {"/note": 3}


def test_a_bag_is_never_replaced(tmp_path):
    BagWriter(tmp_path / "bag").close()
    with pytest.raises(InputError, match="exists already"):
        BagWriter(tmp_path / "bag")
