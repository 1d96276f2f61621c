"""The page's server: on loopback, for its own page only, in a thread of its own."""

from __future__ import annotations

import asyncio
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from eca_ros.analysis.page.document import assemble, plotly_file
from eca_ros.analysis.page.packing import to_json
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Declaration
from eca_ros.lab import frames
from eca_ros.lab.backend import Backend
from eca_ros.lab.history import History

_OWN_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_MOST_BYTES = 4096
_LONGEST_WAIT = 2.0
_POLL_SECONDS = 0.005
_SWITCH_SECONDS = 0.001
_CHUNK = 2**20


@contextmanager
def serving(backend: Backend, listener: socket.socket, title: str) -> Iterator[None]:
    """Answer the page on a bound socket, for as long as the context lasts."""
    application, over = _Routes(backend, title).application(), Future[None]()
    thread = threading.Thread(
        target=asyncio.run, args=[_serve(application, listener, over)], daemon=True
    )
    # A frame needs the interpreter several times, and a busy agent keeps it for 5 ms each time.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    thread.start()
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
        over.set_result(None)
        thread.join()


async def _serve(application: web.Application, listener: socket.socket, over: Future[None]) -> None:
    runner = web.AppRunner(application, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    await asyncio.wrap_future(over)
    await runner.cleanup()


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuse other sites' pages, and any name that was merely made to point at this machine.

    Any port will do, so that `ssh -L` works. A link from elsewhere may open the page itself.
    """
    origin = f"http://{request.host}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    if (
        request.host.partition(":")[0] not in _OWN_NAMES
        or request.headers.get("Origin", origin) != origin
        or (site not in {"same-origin", "none"} and request.path != "/")
    ):
        raise web.HTTPForbidden(text="The lab answers only its own page, on this machine.")
    try:
        return await handler(request)
    except InputError as error:
        raise web.HTTPBadRequest(text=str(error)) from error


class _Routes:
    def __init__(self, backend: Backend, title: str) -> None:
        self.backend = backend
        self.content = assemble(title, {}, "#lab/lab.js", served=Path(__file__).parent)

    def application(self) -> web.Application:
        application = web.Application(middlewares=[_guard], client_max_size=_MOST_BYTES)
        application.router.add_get("/", self.page)
        application.router.add_get("/plotly.js", self.plotly)
        application.router.add_get("/moment", self.moment)
        application.router.add_get("/stretch", self.stretch)
        application.router.add_get("/save/{what}", self.save)
        application.router.add_post("/command", self.command)
        return application

    async def page(self, _: web.Request) -> web.Response:
        return web.Response(body=self.content, content_type="text/html", headers=_HEADERS)

    async def plotly(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(plotly_file())

    async def moment(self, request: web.Request) -> web.Response:
        """Answer once there is something newer than the version `after`."""
        backend, deadline = self.backend, time.monotonic() + _LONGEST_WAIT
        while backend.version == _whole(request, "after") and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        version, state, histories = backend.version, backend.state, backend.histories
        span = {
            "first": min((each.first_step for each in histories), default=1),
            "last": max(
                (each.pending.step if each.pending else each.step for each in histories), default=1
            ),
        }
        runs = self.runs(frames.moment, request)
        return _json({"version": version, "state": state, **span, "runs": runs})

    async def stretch(self, request: web.Request) -> web.Response:
        return _json(self.runs(frames.stretch, request))

    def runs(self, part: Callable[[History, int | None], Any], request: web.Request) -> list[Any]:
        return [part(each, _whole(request, "step")) for each in self.backend.histories]

    async def command(self, request: web.Request) -> web.Response:
        """A refusal is an ordinary answer: the page shows it as a remark."""
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType
        try:
            command = await request.json()
        except (ValueError, LookupError, RecursionError) as error:
            raise InputError("a command is a JSON object") from error
        if not isinstance(command, dict):
            raise InputError("a command is a JSON object")
        done = self.backend.obey(command)
        try:
            return _json({"done": True, "remark": await asyncio.wrap_future(done)})
        except InputError as error:
            return _json({"done": False, "remark": str(error)})

    async def save(self, request: web.Request) -> web.StreamResponse:
        side = _whole(request, "side", len(self.backend.histories) - 1) or 0
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            what = request.match_info["what"]
            path = await _in_background(lambda: self.backend.save(what, side, Path(folder)))
            name = {"Content-Disposition": f'attachment; filename="{path.name}"'}
            response = web.StreamResponse(headers=_HEADERS | name)
            await response.prepare(request)
            with path.open("rb") as file:
                while chunk := file.read(_CHUNK):
                    await response.write(chunk)
        return response


def _in_background(job: Callable[[], Path]) -> asyncio.Future[Path]:
    """Unlike `asyncio.to_thread`, this does not keep the process alive after Ctrl-C."""
    future: Future[Path] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(job())
        except Exception as error:  # noqa: BLE001
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return asyncio.wrap_future(future)


def _whole(request: web.Request, name: str, most: int = 2**53) -> int | None:
    text = request.query.get(name)
    return int(Declaration(0, "", 0, most).read(name, text)) if text else None


def _json(data: Any) -> web.Response:
    return web.Response(text=to_json(data), content_type="application/json", headers=_HEADERS)
