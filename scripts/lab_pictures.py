"""Make the manual's pictures by using the lab in Chromium: `python scripts/lab_pictures.py`."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs/images"
ECA = [sys.executable, "-m", "eca_ros"]
WORLD = ["goal", "--set", f"map={ROOT / 'examples/two_ways.txt'}"]
OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
LEARNED_BY = 300
WALL = (0.61, 0.75)
"""Where the wall is painted, as shares of the maze's width and height."""
MOST_STEPS = 80
STEP_MS, LOOK_MS = 220, 1400


class Film:
    """Screenshots of the top of the lab's page, each with how long it shows."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int) -> None:
        """Add the page as it is now."""
        self.frames.append(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
        self.durations.append(milliseconds)

    def run_to_the_goal(self, *, filmed: bool = True) -> None:
        """Step until a meal, and linger on the first bump."""
        bumped = False
        for _ in range(MOST_STEPS):
            step = int(self.page.input_value("#step"))
            self.page.keyboard.press("ArrowRight")
            self.page.wait_for_selector(f".player[data-shown='{step + 1}']")
            enacted = self.page.locator(".outcome .muted .chip").last.inner_text()
            if filmed:
                self.shoot(LOOK_MS if enacted == "bump" and not bumped else STEP_MS)
            bumped |= enacted == "bump"
            if enacted == "eat":
                return
        sys.exit(f"The agent did not reach the goal in {MOST_STEPS} steps.")

    def save(self, path: Path) -> None:
        """Write a GIF. The frames are given their colours together, which keeps it small."""
        width, height = self.frames[0].size
        tops = range(0, height * len(self.frames), height)
        sheet = Image.new("RGB", (width, tops.stop))
        for top, frame in zip(tops, self.frames, strict=True):
            sheet.paste(frame, (0, top))
        sheet = sheet.quantize(255, dither=Image.Dither.NONE)
        first, *rest = (sheet.crop((0, top, width, top + height)) for top in tops)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def film_the_lab(page: Page, url: str) -> None:
    """Show a trip to the goal, a wall drawn across it, and the trip after."""
    page.set_viewport_size({"width": 1240, "height": 620})
    page.goto(url)
    page.wait_for_selector(f".player[data-shown='{LEARNED_BY + 1}']")
    film = Film(page)
    film.run_to_the_goal(filmed=False)
    film.shoot(LOOK_MS)
    film.run_to_the_goal()
    page.get_by_role("button", name="Wall").click()
    maze = page.locator(".body svg > g").first.evaluate("g => g.getBoundingClientRect().toJSON()")
    page.mouse.click(maze["x"] + WALL[0] * maze["width"], maze["y"] + WALL[1] * maze["height"])
    page.get_by_text("you painted wall").wait_for()
    film.shoot(LOOK_MS)
    film.run_to_the_goal()
    film.save(IMAGES / "lab.gif")


def photograph_a_report(page: Page, folder: Path) -> None:
    """Show a step on the way to the goal."""
    command = [*ECA, "run", "detour", "--steps", "1100", "--out", str(folder)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    page.set_viewport_size({"width": 1280, "height": 1000})
    page.goto((folder / "report.html").as_uri())
    page.wait_for_selector("body[data-ready]")
    page.locator("#slider").fill("1032")
    page.locator("#slider").blur()
    page.wait_for_selector(".player[data-shown='1033']")
    page.screenshot(path=IMAGES / "report.png")


def main() -> None:
    """Write lab.gif and report.png."""
    command = [*ECA, "lab", *WORLD, "--steps", str(LEARNED_BY), "--rate", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as lab:
            try:
                film_the_lab(browser.new_page(), next(iter(lab.stdout or ())).split()[-1])
            finally:
                lab.terminate()
                lab.communicate()
        photograph_a_report(browser.new_page(), Path(folder, "run"))


if __name__ == "__main__":
    main()
