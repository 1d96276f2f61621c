import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from eca_ros import InputError
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages.typestore import typestore

STRING = "std_msgs/msg/String"
PLUGINS = pytest.mark.parametrize("plugin", list(StoragePlugin))


def text(number, width=0):
    return f"message {number}".ljust(width, ".")


def serialized(content):
    return bytes(typestore().serialize_cdr(typestore().types[STRING](content), STRING))


def write(path, plugin=StoragePlugin.MCAP, mode=None, numbers=range(200), width=0):
    writer = Writer(path, version=9, storage_plugin=plugin)
    if mode:
        writer.set_compression(mode, CompressionFormat.ZSTD)
    with writer:
        chatter = writer.add_connection("/chatter", STRING, typestore=typestore())
        camera = writer.add_connection("/camera", "sensor_msgs/msg/Image", typestore=typestore())
        writer.add_connection("/silent", STRING, typestore=typestore())
        for number in numbers:
            writer.write(chatter, number, serialized(text(number, width)))
            writer.write(camera, number, b"not an image")
    return path


def part(folder):
    return next(file for file in folder.iterdir() if file.name != "metadata.yaml")


def chatter(bag):
    return [message.data.rstrip(".") for _, _, message in bag.messages({"/chatter"})]


def cut(file, share):
    os.truncate(file, int(file.stat().st_size * share))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@PLUGINS
@pytest.mark.parametrize("mode", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("named", ["folder", "file", "metadata", "folder without metadata"])
def test_every_form_of_a_bag_reads_the_same(tmp_path, plugin, mode, named):
    folder = write(tmp_path / "bag", plugin, mode).rename(tmp_path / "my bag #1 100%?")
    if named == "folder without metadata":
        (folder / "metadata.yaml").unlink()
    before = contents(folder)
    bag = Bag({"file": part(folder), "metadata": folder / "metadata.yaml"}.get(named, folder))
    assert chatter(bag) == [text(n) for n in range(200)]
    assert bag.counts == {"/camera": 200, "/chatter": 200, "/silent": 0}
    assert len(bag.losses) == (named == "folder without metadata")
    assert contents(folder) == before


def test_an_empty_selection_is_empty(tmp_path):
    bag = Bag(write(tmp_path / "bag"))
    assert list(bag.records([])) == []
    assert len(list(bag.records())) == 400


@PLUGINS
def test_parts_are_read_in_the_order_of_their_numbers(tmp_path, plugin):
    (folder := tmp_path / "split").mkdir()
    for n in range(12):
        file = part(write(tmp_path / f"{n}", plugin, numbers=[n]))
        file.rename(folder / f"split_{n}{file.suffix}")
    (folder / "._split_0.mcap").write_bytes(b"left by a Mac")
    assert chatter(Bag(folder)) == [text(n) for n in range(12)]


def test_a_part_that_playing_left_decompressed_counts_once(tmp_path):
    folder = write(tmp_path / "bag", StoragePlugin.SQLITE3, CompressionMode.FILE)
    plain = part(write(tmp_path / "plain", StoragePlugin.SQLITE3))
    plain.rename(part(folder).with_suffix(""))
    assert Bag(folder).counts["/chatter"] == 200


def test_a_missing_part_is_named(tmp_path):
    folder = write(tmp_path / "bag")
    (folder / "metadata.yaml").write_text(
        "rosbag2_bagfile_information: {storage_identifier: '', message_count: 500,"
        f" relative_file_paths: [bag/{part(folder).name}, bag/bag_1.mcap]}}"
    )
    assert Bag(folder).losses == [
        "bag_1.mcap is missing.",
        "400 of the 500 messages that the bag lists were read.",
    ]


@PLUGINS
@pytest.mark.parametrize(("count", "width"), [(300, 500), (2500, 1000), (100, 9000)])
def test_a_bag_cut_at_60_percent_gives_most_of_what_came_before(tmp_path, plugin, count, width):
    folder = write(tmp_path / "bag", plugin, numbers=range(count), width=width)
    cut(part(folder), 0.6)
    before = contents(folder)
    bag = Bag(folder)
    read = chatter(bag)
    assert read == [text(n) for n in range(len(read))]
    assert 0.5 * count < len(read) < 0.7 * count
    assert bag.counts["/chatter"] == len(read)
    assert "cut off" in bag.losses[0]
    assert f"of the {2 * count:,} messages" in bag.losses[1]
    assert contents(folder) == before


def write_chunks(path, compression=CompressionType.ZSTD, **options):
    with path.open("wb") as file:
        writer = McapWriter(file, chunk_size=500, compression=compression, **options)
        writer.start()
        broken = writer.register_schema("a/srv/B_Event", "ros2msg", b"?! not a definition")
        writer.add_message(writer.register_channel("/event", "cdr", broken), 0, b"\0\1\0\0", 0)
        channel = writer.register_channel(
            "/chatter", "cdr", writer.register_schema(STRING, "", b"")
        )
        for number in range(200):
            writer.add_message(channel, number, serialized(text(number)), number)
        writer.finish()
    return path


@pytest.mark.parametrize(
    "options", [{"compression": kind} for kind in CompressionType] + [{"use_chunking": False}]
)
def test_an_unparsable_definition_blocks_only_its_topic(tmp_path, options):
    bag = Bag(write_chunks(tmp_path / "a.mcap", **options))
    assert len(list(bag.messages({"/chatter", "/event"}))) == 200
    assert bag.losses == ["Messages on /event that could not be decoded were left out (1)."]
    with pytest.raises(InputError, match="no usable definition"):
        bag.decode(next(bag.records({"/event"})))


def test_a_damaged_chunk_loses_only_its_own_messages(tmp_path):
    path = write_chunks(tmp_path / "a.mcap", CompressionType.NONE)
    path.write_bytes(path.read_bytes().replace(b"message 100", b"massage 100"))
    bag = Bag(path)
    read = chatter(bag)
    assert 180 < len(read) < 200
    assert read[-1] == text(199)
    assert "massage 100" not in read
    assert "damaged chunks (1)" in bag.losses[0]


def test_a_damaged_page_loses_only_its_own_messages(tmp_path):
    file = part(write(tmp_path / "bag", StoragePlugin.SQLITE3, width=500))
    content = bytearray(file.read_bytes())
    page = content.rindex(b"message 100") // 4096 * 4096
    content[page : page + 4096] = bytes(4096)
    file.write_bytes(content)
    bag = Bag(file)
    read = chatter(bag)
    assert 185 < len(read) < 200
    assert read == [text(n) for n in range(200) if text(n) in read]
    assert read[-1] == text(199)
    assert "damaged" in bag.losses[0]


def test_messages_still_in_a_killed_recorders_log_are_read(tmp_path):
    file = part(write(tmp_path / "live", StoragePlugin.SQLITE3))
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute("INSERT INTO messages VALUES (NULL, 1, 200, ?)", (serialized(text(200)),))
        folder = shutil.copytree(file.parent, tmp_path / "killed")
    before = contents(folder)
    assert chatter(Bag(folder))[-1] == text(200)
    assert contents(folder) == before


@PLUGINS
def test_a_type_of_the_bags_own_is_decoded(tmp_path, plugin):
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg("float32 volts", "lab/msg/Cell"))
    with Writer(tmp_path / "bag", version=9, storage_plugin=plugin) as writer:
        data = store.serialize_cdr(store.types["lab/msg/Cell"](1.5), "lab/msg/Cell")
        writer.write(writer.add_connection("/cell", "lab/msg/Cell", typestore=store), 7, data)
    [(topic, time, message)] = Bag(tmp_path / "bag").messages(lambda t: t.type == "lab/msg/Cell")
    assert (topic.name, time, message.volts) == ("/cell", 7, 1.5)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("absent.mcap", None, "no such file"),
        ("notes.mcap", b"some notes of mine", "not a ROS 2 bag"),
        ("old.bag", b"#ROSBAG V2.0\n", "rosbags-convert"),
        ("big.db3", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("drive.zip", b"PK\x03\x04", "unpack it"),
        ("drive.tar.gz", b"\x1f\x8b\x08", "unpack it"),
        ("", None, "holds no .mcap or .db3"),
    ],
)
def test_what_is_no_bag_is_refused(tmp_path, name, content, advice):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=advice):
        Bag(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("metadata.yaml", "copy the files"),
        ("old.bag", "rosbags-convert"),
        ("first/bag/metadata.yaml", "such as .*first/bag,"),
    ],
)
def test_a_folder_with_no_messages_says_what_it_lacks(tmp_path, name, advice):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).touch()
    with pytest.raises(InputError, match=advice):
        Bag(tmp_path)


@pytest.fixture(scope="module")
def specimens(tmp_path_factory):
    folder = tmp_path_factory.mktemp("specimens")
    files = [write_chunks(folder / f"{kind.name}.mcap", kind) for kind in CompressionType]
    files.append(part(write(folder / "sql", StoragePlugin.SQLITE3)))
    files.append(part(write(folder / "zst", StoragePlugin.SQLITE3, CompressionMode.FILE)))
    return folder, [file.read_bytes() for file in files]


@given(st.integers(0, 4), st.randoms(use_true_random=True), st.integers(0, 30))
def test_no_damage_raises(specimens, which, random, flips):
    folder, files = specimens
    content = bytearray(files[which])
    for _ in range(flips):
        content[random.randrange(16, len(content))] = random.randrange(256)
    (folder / "hurt").write_bytes(content[: random.randrange(2 * len(content))])
    bag = Bag(folder / "hurt")
    assert len(chatter(bag)) <= bag.counts.get("/chatter", 0)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("bags/tb3_lds02_moving", {"/scan": 549, "/odom": 1254, "/sensor_state": 1256}),
        ("bags/tb4_standard_still_1", {"/scan": 103, "/odom": 318}),
        ("rosbag2/empty_bag", {"/rosout": 0}),
        ("rosbag2/mcap_talker", {"/topic": 10}),
        ("rosbag2/sqlite3_talker", {"/topic": 10}),
    ],
)
def test_public_bags_are_read_whole(shared, name, counts):
    bag = Bag(shared / "data" / name)
    assert len(list(bag.messages(counts))) == sum(counts.values())
    assert counts.items() <= bag.counts.items()
    assert bag.losses == []


@pytest.mark.parametrize("name", ["multiple_files", "bag_with_topics_and_service_events"])
def test_the_mcap_library_reads_the_same_messages(shared, name):
    bag = Bag(shared / "data/rosbag2" / f"mcap_{name}")
    expected = []
    for path in bag.parts:
        with path.open("rb") as file:
            messages = make_reader(file).iter_messages(log_time_order=False)
            expected += [(channel.topic, m.log_time, m.data) for _, channel, m in messages]
    assert expected
    assert [(topic.name, time, data) for topic, time, data in bag.records()] == expected
