import numpy as np
import pytest

from eca_ros import InputError, Intended, make_world
from eca_ros.worlds.signal.table import read_cells

LEVELS = [5.5, -1.25, 1200.5, 3.0, -2.0, 7.75, 1.0]
TIME = np.arange(4000)
WAVE = np.cos(TIME * np.pi / 100)
NOISE = np.random.default_rng(0).normal(size=len(TIME))


def table(header, row, number=str):
    return header + "".join(row.format(i, number(level)) for i, level in enumerate(LEVELS))


def comma(level):
    return str(level).replace(".", ",")


@pytest.fixture
def play(tmp_path):
    def play(content, **settings):
        path = tmp_path / "signal.csv"
        if isinstance(content, np.ndarray):
            np.savetxt(path, content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return make_world(path, **settings)

    return play


@pytest.mark.parametrize("column", ["", "Level", "2"])
@pytest.mark.parametrize(
    "text",
    [
        table("time,level\n", "{},{}\n"),
        table("\ufefftime,level\r\n", "{},{}\r\n") + ",\r\n",
        table("sep=;\ntime;level\n", "{};{}\n", comma),
        table("time\tlevel\n", "{}\t{}\n", lambda level: f"{level:,}"),
        table('Tank 4,\n\n"time", "level"\n', '{}, "{}"\n', comma) + "Total,1215\n",
        table("time,level\n", "10:00:0{},{}\n") + "\nMin,-2\nCount,7\n",
        table("time;level\n", "{};{}\n", comma) + "Summe;1214,5\n",
        table("Sample rate,1000\nGain,20\ntime,level\ns,cm\n", "{},{}\n"),
        table("time,level\n", "{},{} cm\n"),
        table("time,level\n", "{},{}%\n"),
        table("time level\n", "{} {}\n"),
        table("time,level,note\n-,-,\n", '{},{},"two\nlines"\n'),
        table("# time level\n", "{:.3e} {}\n"),
        table("time     level\n", "{:4} {:>9}\n"),
        table("time\tlevel\r\n", "{}\t{}\r\n").encode("utf-16"),
        table("Füllstand\nt/µs;level\n", "{};{} °C\n", comma).encode("cp1252"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(play, text, column):
    assert play(text, column=column, smoothing=1, prominence=0.1).signal.tolist() == LEVELS


@pytest.mark.parametrize(
    "text", [table("", "{1}\n"), table("level\n", "{1}\n", comma), table(",0\n", "{},{}\n")]
)
def test_a_single_column_needs_no_name(play, text):
    assert play(text, smoothing=1, prominence=0.1).signal.tolist() == LEVELS


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        ("", "", "no column of numbers"),
        ("a,b\n1,5\n3,2\n2,4\n", "", r"set column .*\(a, b\)"),
        ("time,level\n1,5\n", "levle", "did you mean 'level'"),
        ("a,a\n1,5\n", "a", "several columns"),
        ("t,a\n1,5\n2,\n3,4\n", "a", "line 3 .* missing=skip"),
        ("t,a\n1,5\n2,high\n3,4\n", "a", "line 3 has 'high'"),
        ("a\n#DIV/0!\n3\n4\n", "", "line 2 has '#DIV/0!'"),
        ("t,a\n1,5\n2,4\n3,4,5\n", "a", "line 4 has more cells"),
        ("t;a\n1;1.234\n2;987\n", "a", "line 2 .* decimal=comma"),
        ("a\n1\n2\n3\n", "", "no valley"),
        (b"PK\x03\x04\x14\0\0\0\x08\0\xff\x81", "", "not text"),
        (table("t,a\n", "{},{}\n") + ",1215\n", "", "line 9 does not begin"),
        (table("t,a\n", "{},{}\n") + "P95,1000\n", "", "line 9 does not begin"),
        ("t,a\n1,5\n2,4\nSumme,9\n3,6\n", "", "line 4 is not like the rows"),
        ("a\n" + "1\n2\n" * 6 + "18\n", "", "line 14 is the sum"),
        (table("Gain,20\n", "{},{}\n"), "", "line 1 is not like the rows"),
        (table("0\n", "{1}\n"), "", "line 1 .* pandas"),
        (table("0,1\n", "{},{}\n"), "2", "line 1 .* pandas"),
        ("12,5\n13,25\n11,75\n", "1", "line 1 .* one number or two.* decimal=comma"),
        ("512 530\n511 529\n513 528\n", "", "line 1 .* one number or two"),
        ("t,a\n1,5 cm\n2,4 cm\n3,60 mm\n", "", "line 4 has '60 mm'"),
        ("t,a\n1,(5)\n2,(4)\n3,(6)\n", "", "no column of numbers that rise and fall; line 2"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(play, content, column, cause):
    with pytest.raises(InputError, match=cause):
        play(content, column=column)


def test_the_advice_in_those_messages_works(play):
    text = "t;a\n1;1.234\n2;\n3;987\n4;2.000\n5;3\n"
    world = play(text, column="a", decimal="comma", missing="skip")
    assert world.signal.tolist() == [1234, 987, 2000, 3]
    text = "12,5\n11,25\n13,75\n10,5\n14,0\n"
    fine = {"smoothing": 1, "prominence": 0.1}
    assert play(text, decimal="comma", **fine).signal.tolist() == [12.5, 11.25, 13.75, 10.5, 14]
    assert play(text, decimal="point", column="1", **fine).signal.tolist() == [12, 11, 13, 10, 14]


@pytest.mark.parametrize("name", ["wave.txt", "wave.dat", "wave"])
def test_what_numpy_saved_is_a_table_under_any_name(tmp_path, name):
    np.savetxt(tmp_path / name, np.column_stack([TIME, WAVE]), header="t x")
    assert make_world(tmp_path / name).signal.tolist() == WAVE.tolist()


def test_a_slow_signal_is_not_taken_for_a_clock(play):
    with pytest.raises(InputError, match=r"set column .*\(1, 2\)"):
        play(np.column_stack([-np.cos(TIME / 400), NOISE]))


def test_a_column_of_names_is_read_as_text(tmp_path):
    (tmp_path / "log.csv").write_text("t,event\n1,open\n2,shut\n")
    (tmp_path / "names.csv").write_text("event\nopen\nshut\n")
    assert read_cells(tmp_path / "log.csv", "event") == ["open", "shut"]
    assert read_cells(tmp_path / "names.csv", "") == ["open", "shut"]


@pytest.mark.parametrize(
    "signal",
    [
        WAVE * 1e-6 - 1,
        WAVE + 0.3 * NOISE + 1e6,
        WAVE + 0.08 * np.sin(TIME),
        WAVE + TIME / 500,
        np.round(4 * WAVE),
    ],
    ids=["negative", "noisy", "hum", "trend", "quantised"],
)
def test_periods_are_found_in_an_untidy_signal(play, signal):
    valleys = [valley for valley, _ in play(signal).rises]
    assert valleys == pytest.approx(list(range(100, 3800, 200)), abs=18)


def test_a_negative_signal_earns_by_its_height_above_its_floor(play):
    world = play(WAVE - 5)
    for _ in range(175):
        world.enact(Intended("wait"))
    assert world.enact(Intended("covered")).reward == pytest.approx((WAVE[175:225] + 1).sum())


def test_the_lorenz_signal_gives_the_same_game_from_a_file(play):
    built_in = make_world("lorenz", samples=20_000)
    # Its first valley is too shallow to tell from a ripple.
    assert play(built_in.signal).rises == built_in.rises


def test_a_file_can_change_its_time_scale(play):
    assert len(play(WAVE, time_scale=2).signal) == 3000


@pytest.fixture
def bag(tmp_path):
    from rosbags.rosbag2 import Writer
    from rosbags.typesys import Stores, get_typestore

    store = get_typestore(Stores.ROS2_JAZZY)
    number, point = store.types["std_msgs/msg/Float64"], store.types["geometry_msgs/msg/Point"]
    with Writer(tmp_path / "bag", version=8) as writer:
        for topic, messages in {
            "/level": [number(level) for level in WAVE[:500]],
            "/point": [point(0.0, level, 0.0) for level in WAVE[:500]],
        }.items():
            kind = messages[0].__msgtype__
            connection = writer.add_connection(topic, kind, typestore=store)
            for time, message in enumerate(messages):
                writer.write(connection, time, store.serialize_cdr(message, kind))
    return tmp_path / "bag"


@pytest.mark.parametrize("settings", [{"topic": "level"}, {"topic": "/point", "field": "y"}])
def test_a_bags_field_is_a_signal(bag, settings):
    assert make_world(bag, **settings).signal.tolist() == WAVE[:500].tolist()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, r"set topic .*\(/level, /point\)"),
        ({"topic": "/levl"}, "did you mean '/level'"),
        ({"topic": "/point"}, r"set field .*\(x, y, z\)"),
        ({"topic": "/point", "field": "w"}, "choose from x, y, z"),
        ({"column": "y"}, "no columns"),
    ],
)
def test_a_bag_says_what_can_be_chosen(bag, settings, cause):
    with pytest.raises(InputError, match=cause):
        make_world(bag, **settings)


def test_a_real_robots_scan_is_a_signal(shared):
    world = make_world(shared / "data/bags/tb3_lds02_moving", topic="/scan", field="ranges[0]")
    assert world.signal[0] == pytest.approx(4.5, abs=0.1)
