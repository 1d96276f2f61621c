"""How soon the lab starts, shows an edit and draws a frame, in headless Chromium."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from eca_ros.cli.output import print_table

SECONDS = 5
EDITS = 9
OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
COUNT_FRAMES = """async (seconds) => {
    const player = document.querySelector(".player");
    const first = Number(player.dataset.shown);
    const shown = new Set();
    const end = performance.now() + 1000 * seconds;
    while (performance.now() < end) {
        await new Promise(requestAnimationFrame);
        shown.add(player.dataset.shown);
    }
    return [shown.size / seconds, (player.dataset.shown - first) / seconds];
}"""
TIME_EDIT = """async (brush) => {
    const floor = () => document.querySelector(".body svg > g").innerHTML;
    const [before, began] = [floor(), performance.now()];
    const body = JSON.stringify({ do: "paint", x: 2, y: 3, brush });
    const headers = { "Content-Type": "application/json" };
    await fetch("command", { method: "POST", headers, body });
    const waiting = () => floor() === before && performance.now() < began + 5000;
    while (waiting()) await new Promise(requestAnimationFrame);
    return (performance.now() - began) / 1000;
}"""


def cpu_seconds(pid: int) -> float:
    """Return the CPU time that a process has had, on Linux."""
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / 100


def page_cpu(session: Any) -> float:
    """Return the CPU time that the page's thread has had."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))


def measure(page: Page, lab: subprocess.Popen[str], began: float) -> dict[str, float]:
    """Open a lab that has just been started, and use it."""
    page.goto(next(iter(lab.stdout or ())).split()[-1])
    page.wait_for_selector(".player[data-shown]:not([data-shown='0'], [data-shown='1'])")
    found = {
        "seconds to a moving agent": time.perf_counter() - began,
        "the lab's CPU seconds by then": cpu_seconds(lab.pid),
    }
    page.wait_for_selector("body[data-charted]")
    page.get_by_label("Speed").select_option("0")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    before = page_cpu(session)
    frames, steps = page.evaluate(COUNT_FRAMES, SECONDS)
    found["frames a second, at full speed"] = frames
    found["the page's CPU ms for a frame"] = 1000 * (page_cpu(session) - before) / SECONDS / frames
    found["steps a second meanwhile"] = steps
    delays = [page.evaluate(TIME_EDIT, "g#"[n % 2]) for n in range(EDITS)]
    found["seconds to show an edit meanwhile, median"] = statistics.median(delays)
    found["the longest"] = max(delays)
    return found


def trial(browser: Browser) -> dict[str, float]:
    """Time one lab, in a browser that is already open."""
    page = browser.new_page(viewport={"width": 1360, "height": 900})
    command = [sys.executable, "-m", "eca_ros", "lab", "--no-browser"]
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as lab:
            try:
                return measure(page, lab, began)
            finally:
                page.close()
                lab.terminate()
                lab.communicate()


def main() -> None:
    """Print the median of three labs on the Small Loop."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        trials = [trial(browser) for _ in range(3)]
    rows = [(name, statistics.median(each[name] for each in trials)) for name in trials[0]]
    print_table(rows, ("eca lab", "measured"))
