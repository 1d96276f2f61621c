import csv
import json
import os

import numpy as np
import pytest
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from recordings import altered, messages, record, write

from eca_ros.cli.main import main
from eca_ros.storage.bags.decoder import Decoder
from eca_ros.storage.messages.typestore import typestore


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return record(tmp_path_factory.mktemp("first") / "bag", steps=80)


@pytest.fixture
def analyze(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(["analyze", *map(str, arguments)]) == status
        out, error = capsys.readouterr()
        return json.loads(out, parse_constant=pytest.fail) if "--json" in arguments else out + error

    return run


def test_json_has_the_counts_the_scores_and_the_knowledge(analyze, bag):
    summary = analyze(bag.parent, "--json")
    assert summary["interactions"] == summary["topics"]["/enacted"] == 80
    assert summary["scores"]["settled_step"] is None
    assert len(summary["knowledge"]["bundles"]) == 2
    assert summary["runs"][0]["resumed"] is False
    assert summary["report"] == f"{bag.parent.name}.html"


def test_a_second_reader_finds_the_same_steps_as_the_csv(analyze, bag, tmp_path):
    analyze(bag, "--csv", "steps.csv")
    with next(bag.glob("*.mcap")).open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        decoded = [(c.topic, message) for _, c, _, message in reader.iter_decoded_messages()]
    rows = csv.DictReader((tmp_path / "steps.csv").read_text("utf-8-sig").splitlines())
    assert [(int(row["step"]), row["enacted"], float(row["position_x"])) for row in rows] == [
        (m.step, m.label, m.position[0].x) for topic, m in decoded if topic == "/enacted"
    ]


def test_nothing_is_overwritten_but_a_report_of_the_same_bag(analyze, bag, tmp_path):
    other = record(tmp_path / "other", "random", steps=5)
    analyze(bag, "--out", "a.html")
    analyze(bag, "--out", "a.html")
    page = (tmp_path / "a.html").read_bytes()
    assert "exists already" in analyze(other, "--out", "a.html", status=2)
    assert "exists already" in analyze(other, "--csv", "a.html", status=2)
    assert "exists already" in analyze(other, "--out", other / "metadata.yaml", status=2)
    assert (tmp_path / "a.html").read_bytes() == page
    assert [analyze(other, "--json")["report"] for _ in range(2)] == ["other.html", "other-2.html"]


def test_from_inside_a_bag_the_report_goes_elsewhere(analyze, bag, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(bag)
    before = sorted(bag.iterdir())
    assert analyze(".", "--json")["report"].startswith(str(tmp_path))
    assert sorted(bag.iterdir()) == before


def test_a_cut_bag_is_analysed_and_says_what_was_lost(analyze, tmp_path):
    folder = record(tmp_path / "bag", "random", steps=3000)
    file = next(folder.glob("*.mcap"))
    os.truncate(file, int(0.6 * file.stat().st_size))
    summary = analyze(folder, "--json")
    assert 1000 < summary["interactions"] < 3000
    assert "cut off" in summary["losses"][0]


def test_camera_topics_are_counted_and_never_decoded(analyze, bag, tmp_path, monkeypatch):
    header = messages(bag)[1][1].header
    image = typestore().types["sensor_msgs/msg/CompressedImage"](header, "png", np.zeros(9, "u1"))
    mixed = write(tmp_path / "bag", [*messages(bag), *[("/camera", image)] * 3])
    decoded, decode = set(), Decoder.decode
    monkeypatch.setattr(Decoder, "decode", lambda *a: decoded.add(a[1].name) or decode(*a))
    assert analyze(mixed, "--json")["topics"]["/camera"] == 3
    assert "/run" in decoded
    assert "/camera" not in decoded


def test_a_run_that_only_met_faults_names_them(analyze, bag, tmp_path):
    faults = altered(messages(bag)[:5], "/enacted", fault="no scan \x1b[2J")
    out = analyze(write(tmp_path / "bag", faults))
    assert "nothing to analyse" in out
    assert r"no scan \x1b[2J" in out


def test_rosbag2s_own_bags_get_one_plain_sentence(analyze, shared, tmp_path):
    folders = sorted((shared / "data/rosbag2").iterdir())
    assert folders
    for folder in folders:
        assert analyze(folder).startswith("There is nothing to analyse: ")
        assert analyze(folder).count("\n") == 1
    assert list(tmp_path.iterdir()) == []
