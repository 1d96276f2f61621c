"""Print docs/api.md from the public names' docstrings. It reads the source, so needs no ROS."""

import ast
import inspect
import itertools
from collections.abc import Iterator
from pathlib import Path

import eca_ros

ROOT = Path(__file__).resolve().parents[1]
INTRODUCTION = """\
# API reference

The public names, from their docstrings. [Python](python.md) shows them in use, and
`python scripts/api_page.py` prints this page.
"""
FURTHER = {
    "eca_ros.enaction.repertoire": ["Repertoire"],
    "eca_ros.conformance": ["check_agent", "check_world", "ConformanceError"],
    "eca_ros.analysis.report": ["write_report", "show_report"],
    "eca_ros.worlds.relabelled": ["Relabelled"],
    "eca_ros.experiments.environments": ["WorldEnv"],
    "eca_ros.eel.general": ["GeneralEel"],
    "eca_ros.eel.representation": ["Representation"],
    "eca_ros.nodes.base": ["BaseNode", "run"],
    "eca_ros.nodes.body_link": ["BodyLink"],
    "eca_ros.nodes.status": ["Condition"],
}


def members(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt, str]]:
    """Yield the name, the definition and the docstring of each thing in a module or a class."""
    for node, after in itertools.zip_longest(body, body[1:]):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield node.name, node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            text = getattr(after.value, "value", "") if isinstance(after, ast.Expr) else ""
            yield ast.unparse(target), node, inspect.cleandoc(text if isinstance(text, str) else "")


def signature(name: str, node: ast.stmt) -> str:
    """Return a definition on one line, as its callers see it."""
    if isinstance(node, ast.ClassDef):
        bases = ", ".join(map(ast.unparse, node.bases))
        return f"class {name}({bases})" if bases else f"class {name}"
    if not isinstance(node, ast.FunctionDef):
        return ast.unparse(node).replace("_parameters.", "")
    returns = ast.unparse(node.returns) if node.returns else "None"
    if any(ast.unparse(each) == "property" for each in node.decorator_list):
        return f"{name}: {returns}"
    arguments = ast.unparse(node.args).split(", ")
    text = ", ".join(each for each in arguments if not each.startswith(("self", "cls")))
    return f"{name}({text}){f' -> {returns}' * (returns != 'None')}".replace("_parameters.", "")


def entry(module: str, name: str) -> Iterator[str]:
    """Yield the section on one name."""
    source = ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")
    _, node, text = next(each for each in members(ast.parse(source).body) if each[0] == name)
    yield f"### `{name}`\n\n`{signature(name, node)}`\n\n{text}\n"
    lines = []
    for member, inner, about in members(node.body) if isinstance(node, ast.ClassDef) else ():
        if member == "__init__":
            lines.append(f"- `{signature(name, inner)}`")
            own = ((key.removeprefix("self."), words) for key, _, words in members(inner.body))
            lines += [f"- `{key}`: {words}" for key, words in own if words and key[0] != "_"]
        elif not member.startswith("_"):
            lines.append(f"- `{signature(member, inner)}`{': ' * bool(about)}{about}")
    yield from (" ".join(line.split()) for line in lines)
    yield from [""] * bool(lines)


def page() -> Iterator[str]:
    """Yield the page in pieces."""
    yield INTRODUCTION
    yield "## `eca_ros`\n"
    imports = ast.parse((ROOT / "eca_ros/__init__.py").read_text(encoding="utf-8")).body
    homes = {n.name: i.module for i in imports if isinstance(i, ast.ImportFrom) for n in i.names}
    for name in eca_ros.__all__:
        yield from entry(str(homes[name]), name)
    for module, names in FURTHER.items():
        yield f"## `{module}`\n"
        for name in names:
            yield from entry(module, name)


if __name__ == "__main__":
    print("\n".join(page()).rstrip())
