"""`eca lab` as a process, and its page in a browser."""

import json
import signal
import subprocess
import sys
import time
import urllib.request

import pytest
from browsing import PATIENCE, Report


class Lab:
    """A running `eca lab`, and a client like its page."""

    def __init__(self, folder, *arguments, env=None):
        command = [sys.executable, "-m", "eca_ros", "lab", "--no-browser", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        announced = self.process.stdout.readline()
        assert announced, self.process.stderr.read()
        self.url = announced.split()[-1]
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def request(self, path, data=None, **headers):
        request = urllib.request.Request(self.url + path, data, headers)
        with self._opener.open(request, timeout=PATIENCE / 1000) as response:
            return response.read()

    def get(self, path="moment"):
        return json.loads(self.request(path))

    def do(self, name, **details):
        body = json.dumps({"do": name, **details}).encode()
        return json.loads(self.request("command", body, **{"Content-Type": "application/json"}))

    def until(self, condition):
        """Return the first frame that meets a condition."""
        deadline = time.monotonic() + PATIENCE / 1000
        while not condition(frame := self.get()):
            assert time.monotonic() < deadline, frame["state"]
            time.sleep(0.05)
        return frame

    def paused(self):
        return self.until(lambda frame: not frame["state"]["playing"])

    def end(self):
        """Press Ctrl-C, and check that it ends cleanly."""
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGINT)
            try:
                _, errors = self.process.communicate(timeout=PATIENCE / 1000)
            finally:
                self.process.kill()
            assert (self.process.returncode, errors) == (0, ""), errors


@pytest.fixture
def start(tmp_path):
    labs = []

    def started(*arguments, **options):
        labs.append(Lab(tmp_path, *arguments, **options))
        return labs[-1]

    yield started
    for lab in labs:
        lab.end()


class LabPage(Report):
    """The page of a lab."""

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def pixel(self, point, side=0):
        """Return where a point of the scene is in the window, judged by the outer wall."""
        plot = self.card("Body").nth(side).locator(".plot")
        plot.scroll_into_view_if_needed()
        box = plot.evaluate("plot => plot.querySelector('g').getBoundingClientRect().toJSON()")
        rows = self.page.evaluate(
            "fetch('moment').then((r) => r.json()).then((f) => f.runs[0].facts.scenes[0].rows)"
        )
        cell = box["width"] / len(rows[0])
        return box["x"] + (point[0] + 0.5) * cell, box["y"] + box["height"] - (
            point[1] + 0.5
        ) * cell

    def click_at(self, point, side=0):
        self.page.mouse.click(*self.pixel(point, side))
