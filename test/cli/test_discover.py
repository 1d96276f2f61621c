import csv
import json
import random
import textwrap

import numpy as np
import pytest
from browsing import Report, browser  # noqa: F401

from benchmarks._streams import bases, pulse
from eca_ros.cli.main import main

TEXT, TRUTH = bases(0, 6000, lengths=(12,), spacing=100)
(MOTIF,) = {motif for _, motif in TRUTH}
WRAPPED = "\n".join(textwrap.wrap(TEXT, 60))
EVENTS = random.Random(0).choices(["open", "=read", "<b>close</b>", "wait", "log", "x"], k=900)
for _start in range(0, 880, 20):
    EVENTS[_start : _start + 4] = ["=read", "<b>close</b>", "open", "log"]


@pytest.fixture
def discover(tmp_path, capsys):
    def run(name, content, *options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        out = ["--out", str(tmp_path / "out"), "--json"]
        status = main(["discover", str(tmp_path / name), *out, *options])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        f"{WRAPPED}\n\n",
        f"{TEXT}\r\n".encode("utf-16"),
        f"\ufeff>one gene\n{WRAPPED.lower()}\n".replace("\n", "\r\n"),
    ],
    ids=["line", "wrapped", "utf-16", "fasta"],
)
def test_a_text_gives_the_same_findings_however_it_was_saved(discover, tmp_path, content):
    (found,) = discover("bases.txt", content)["patterns"]
    assert (found["pattern"], found["count"]) == (MOTIF, len(TRUTH))
    occurrences = rows(tmp_path / "out/occurrences.csv")
    assert {(int(row["start"]), row["pattern"]) for row in occurrences} == TRUTH


def test_fasta_occurrences_are_placed_in_their_records(discover, tmp_path):
    records = {"a": TEXT[:3000], "b": "N" * 500 + TEXT[3000:]}
    found = discover("x.fa", "".join(f">{name}\n{text}\n" for name, text in records.items()))
    assert [each["pattern"] for each in found["patterns"]] == [MOTIF]
    occurrences = rows(tmp_path / "out/occurrences.csv")
    assert {row["record"] for row in occurrences} == {"a", "b"}
    assert all(records[row["record"]].startswith(MOTIF, int(row["offset"])) for row in occurrences)


def test_a_line_of_digits_is_a_text(discover):
    digits = str.maketrans("ACGT", "0123")
    found = discover("x.txt", WRAPPED.translate(digits))
    assert found["patterns"][0]["pattern"] == MOTIF.translate(digits)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("log.txt", "\n".join(EVENTS), ["--set", "symbol=line"]),
        ("log.txt", " ".join(EVENTS), ["--set", "symbol=word"]),
        (
            "log.csv",
            "t,event\n" + "\n".join(map("{},{}".format, range(900), EVENTS)),
            ["--column=event"],
        ),
    ],
    ids=["lines", "words", "column"],
)
def test_names_are_symbols_and_stay_text(discover, tmp_path, name, content, options):
    assert discover(name, content, *options)["patterns"][0]["pattern"] == EVENTS[:4]
    assert rows(tmp_path / "out/patterns.csv")[0]["pattern"] == "'" + " ".join(EVENTS[:4])


@pytest.mark.parametrize("name", ["pulse.csv", "pulse.txt"])
def test_a_column_of_numbers_is_a_signal(discover, tmp_path, name):
    signal, peaks = pulse(0, [100] * 30 + [60] + [100] * 10)
    np.savetxt(tmp_path / name, np.concatenate([signal, np.full(400, signal[-1])]))
    found = discover(name, None)
    assert np.abs(found["events"] - peaks).max() <= 2
    assert found["unexpected"] == [found["events"][30]]
    assert found["forecast"]["overdue"]
    assert [int(row["sample"]) for row in rows(tmp_path / "out/events.csv")] == found["events"]


def test_an_agents_own_run_shows_its_tour(discover, tmp_path, capsys):
    assert main(["run", "--agent", "eca-paper", "--out", str(tmp_path / "run")]) == 0
    capsys.readouterr()
    found = discover("run", None)
    assert found["symbols"] == 1000
    assert "step" in found["patterns"][0]["pattern"]
    assert found["covered"] > 0.7


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("none.txt", None, [], "no such file"),
        ("empty.txt", "\n\n", [], "no symbols"),
        ("image.png", bytes(range(256)) * 9, [], "not text"),
        ("x.csv", "v\n" + "1\n2\n" * 200 + "oops\n3\n", [], "line 402"),
        ("x.txt", TEXT, ["--topic", "/odom"], "only a bag"),
        ("x.txt", TEXT, ["--set", "perod=3"], "period"),
        ("x.txt", "ab" * 2_500_001, [], "over 5,000,000"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_bad_input_is_named_and_nothing_is_written(
    discover, tmp_path, name, content, options, cause
):
    assert cause in discover(name, content, *options)
    assert not (tmp_path / "out").exists()


def test_earlier_findings_are_kept(discover):
    discover("x.txt", TEXT)
    assert "another folder" in discover("x.txt", TEXT)


def test_the_page_of_patterns_shows_names_as_text(discover, tmp_path, browser):  # noqa: F811
    discover("log.txt", "\n".join(EVENTS), "--set", "symbol=line")
    report = Report(browser, tmp_path / "out/report.html")
    assert report.page.locator("td mark").first.inner_text() == " ".join(EVENTS[:4])
    assert "half as often" in report.download("SVG", "Where they occur").decode()
    report.close()


def test_the_page_of_cycles_leads_to_each_surprise(discover, tmp_path, browser):  # noqa: F811
    np.savetxt(tmp_path / "x.csv", pulse(0, ([100] * 30 + [60]) * 2 + [100] * 20)[0])
    last = discover("x.csv", None)["unexpected"][-1]
    report = Report(browser, tmp_path / "out/report.html")
    report.page.get_by_role("button", name="Show").last.click()
    report.page.wait_for_function(
        "last => document.querySelector('.plot').data[0].x.includes(last)", arg=last
    )
    report.close()
