import io
import shutil

import pytest
from mcap.data_stream import ReadDataStream
from mcap.reader import make_reader
from mcap.records import MessageIndex
from mcap_ros2.decoder import DecoderFactory
from rosbags.rosbag2 import Reader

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


def test_a_bag_is_named_and_indexed_as_rosbag2_expects(tmp_path):
    writer = BagWriter(tmp_path / "drive")
    for time in (5, 3, 9):
        writer.write("/note", "std_msgs/msg/String", time, EMPTY_STRING)
        writer.flush()
    writer.close()
    assert {file.name for file in (tmp_path / "drive").iterdir()} == {
        "drive_0.mcap",
        "metadata.yaml",
    }
    with Reader(tmp_path / "drive") as reader:
        assert (reader.message_count, reader.start_time, reader.end_time) == (3, 3, 10)
        assert [time for _, time, _ in reader.messages()] == [3, 5, 9]
    with (tmp_path / "drive/drive_0.mcap").open("rb") as file:
        indexed = make_reader(file)
        summary = indexed.get_summary().statistics
        assert [message.log_time for *_, message in indexed.iter_messages()] == [3, 5, 9]
        content = (tmp_path / "drive/drive_0.mcap").read_bytes()
        for chunk, time in zip(indexed.get_summary().chunk_indexes, (5, 3, 9), strict=True):
            [at] = chunk.message_index_offsets.values()
            assert at == chunk.chunk_start_offset + chunk.chunk_length
            index = MessageIndex.read(ReadDataStream(io.BytesIO(content[at + 9 :])))
            assert [entry[0] for entry in index.records] == [time]
    assert (summary.message_count, summary.message_start_time, summary.message_end_time) == (
        3,
        3,
        9,
    )


def test_runs_may_share_a_bag(tmp_path):
    bag, world = BagWriter(tmp_path / "bag"), make_world("lesson_second")
    for namespace in ("/a", "/b"):
        agent = make_agent("random", world.coupling)
        with RunWriter(bag, describe_run(agent), agent, world, namespace=namespace) as writer:
            for decision in trace(agent, world, 5):
                writer.add(decision)
    bag.close()
    counts = Bag(tmp_path / "bag").counts
    assert counts["/a/decision"] == counts["/b/decision"] == 5
