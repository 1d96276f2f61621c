"""Pages in headless browsers: Chromium always, and Firefox among the long checks."""

import shutil
import time
from pathlib import Path

import pytest

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
QUIET_FIREFOX = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
UNFINISHED = {".part", ".crdownload"}
PATIENCE = 60_000
WIDTHS = (1360, 1024, 390)


def launch(playwright, name, downloads=None):
    """Start a browser from the PATH, with no network."""
    if name == "firefox":
        path = shutil.which("firefox-esr") or shutil.which("firefox")
        options = {"channel": "moz-firefox", "firefox_user_prefs": QUIET_FIREFOX}
    else:
        path, options = shutil.which("chromium") or shutil.which("google-chrome"), {"args": QUIET}
    if path is None:
        pytest.skip(f"no {name} on the PATH")
    started = getattr(playwright, name).launch(
        executable_path=path, downloads_path=downloads, **options
    )
    started.downloads = downloads
    return started


@pytest.fixture(
    scope="module",
    params=["chromium", pytest.param("firefox", marks=[pytest.mark.acceptance, pytest.mark.soak])],
)
def browser(request, tmp_path_factory):
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield launch(playwright, request.param, tmp_path_factory.mktemp("downloads"))


def only_chromium(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("this needs Chromium's own protocol")


class Report:
    """An open page. Closing it checks that it met no error, and asked for nothing from outside."""

    def __init__(self, browser, path, width=WIDTHS[0], **options):
        self.page = page = browser.new_page(viewport={"width": width, "height": 768}, **options)
        self.uri = path.as_uri() if isinstance(path, Path) else path
        self.problems, self.requests, self.downloads = [], [], browser.downloads
        page.set_default_timeout(PATIENCE)
        page.on(
            "console", lambda m: m.type in {"error", "warning"} and self.problems.append(m.text)
        )
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(self.uri)
        page.wait_for_selector("body[data-ready]")

    def close(self):
        self.problems += self.page.locator(".failure").all_inner_texts()
        self.page.close()
        assert not self.problems, self.problems
        assert not [u for u in self.requests if not u.startswith(("blob:", "data:", self.uri))]

    def cards(self):
        return set(self.page.locator("h2").all_inner_texts())

    def card(self, title):
        return self.page.locator(
            "section", has=self.page.get_by_role("heading", name=title, exact=True)
        )

    def text(self, title):
        return self.card(title).text_content()

    def drawn(self, title):
        return self.card(title).locator(".cartesianlayer, .plot > svg").inner_html()

    def legend(self, title):
        return self.card(title).locator(".legend li").all_inner_texts()

    def slide(self, row):
        self.page.locator("#slider").fill(str(row))
        self.wait_for_step(self.page.input_value("#step"))

    def enter(self, field, text):
        """Type over a field's text, key by key."""
        field.focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def wait_for_step(self, step):
        self.page.wait_for_selector(f".player[data-shown='{step}']")

    def until(self, script, arg=None):
        """Wait for JavaScript to give true. The page's policy forbids Playwright's own way."""
        deadline = time.monotonic() + PATIENCE / 1000
        while not self.page.evaluate(script, arg):
            assert time.monotonic() < deadline, script
            self.page.wait_for_timeout(50)

    def overflows(self):
        """Whether the page is wider than its window."""
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")

    def download(self, button, title=None):
        """Return the file that a button saves. Playwright hears of none that Firefox makes."""
        before = set(self.downloads.iterdir())
        (self.card(title) if title else self.page).get_by_role("button", name=button).click()
        for _ in range(PATIENCE // 50):
            new = list(set(self.downloads.iterdir()) - before)
            if len(new) == 1 and new[0].suffix not in UNFINISHED and new[0].stat().st_size:
                return new[0].read_bytes()
            self.page.wait_for_timeout(50)
        return pytest.fail(f"{button} saved nothing")
