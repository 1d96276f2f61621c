"""One HTML file that holds the style, the JavaScript modules and the data."""

from __future__ import annotations

import base64
import html
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

from eca_ros.analysis.captions import SCORE_TITLES
from eca_ros.analysis.page.packing import to_json
from eca_ros.enaction.errors import InputError

_HERE = Path(__file__).parent


def render(title: str, source: str, data: dict[str, Any], entry: str = "report") -> bytes:
    """Return a page that needs nothing else. `source` marks which bags it was made from.

    `entry` is the module in `scripts/` that starts it.
    """
    page = assemble(title, data, f"#page/{entry}.js", source=source)
    head, _, tail = page.partition(b"<script></script>")
    return b"".join([head, b"<script>", plotly_file().read_bytes(), b"</script>", tail])


def assemble(
    title: str, data: dict[str, Any], entry: str, *, source: str = "", served: Path | None = None
) -> bytes:
    """Return the page without plotly.js. An import map holds the modules, so nothing is built.

    `served` is the folder of a package that serves the page: its style and modules are added, and
    the page may ask its own origin for more.
    """
    folders = [_HERE, served] if served else [_HERE]
    imports = {
        f"#{folder.name}/{path.relative_to(folder / 'scripts').as_posix()}": _as_url(path)
        for folder in folders
        for path in sorted(folder.glob("scripts/**/*.js"))
    }
    styles = [path for folder in folders for path in sorted(folder.glob("*.css"))]
    page = Template((_HERE / "report.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        source=source,
        origin="'self'" if served else "",
        style="\n".join(path.read_text("utf-8") for path in styles),
        data=to_json(data | {"scoreTitles": SCORE_TITLES}),
        imports=to_json({"imports": imports}),
        entry=entry,
    )
    return page.encode(errors="replace")


def plotly_file() -> Path:
    """Find plotly.js in its Python package, which is slow to import and not otherwise needed."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise InputError("the report needs plotly; install it with 'pip install plotly'")
    return Path(spec.origin).with_name("package_data") / "plotly.min.js"


def _as_url(module: Path) -> str:
    # The last line gives the module its name in the browser's debugger.
    code = module.read_bytes() + f"//# sourceURL={module.name}".encode()
    return f"data:text/javascript;base64,{base64.b64encode(code).decode()}"
