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

The public names, from their docstrings. [Python](python.md) shows them in use, `help()` adds their
types, and `python scripts/api_page.py` prints this page.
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
LEFT_OUT = {
    "BaseNode": {"companions", "signalled", "check_parameters", "beside"},
    "Coupling": {"to_data", "from_data"},
    "Enacted": {"canonical"},
    "Explanation": {"to_json", "from_json"},
    "GeneralEel": {"make_learner"},
    "Interaction": {"to_data"},
    "Parameters": {"declarations", "knows", "present_name", "of", "migrate"},
    "Relabelled": {"enact", "scores"},
    "Repertoire": {"__init__", "add", "revalue"},
    "StatefulAgent": {"snapshot", "restore"},
    "WorldEnv": {"metadata", "reset", "step", "render"},
}
"""Members that only eca_ros calls, or that do what their base class says."""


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
    """Return a function as it is called, or an attribute with its default."""
    if isinstance(node, ast.FunctionDef):
        if any(ast.unparse(each) == "property" for each in node.decorator_list):
            return name
        for each in ast.walk(node.args):
            if isinstance(each, ast.arg):
                each.annotation = None
        arguments = ast.unparse(node.args).split(", ")
        return f"{name}({', '.join(each for each in arguments if each not in ('self', 'cls'))})"
    value = getattr(node, "value", None)
    plain = isinstance(value, ast.Constant | ast.Tuple | ast.Dict | ast.UnaryOp)
    return f"{name}={ast.unparse(value)}" if value and plain else name


def entry(module: str, name: str) -> Iterator[str]:
    """Yield the section on one name."""
    source = ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")
    _, node, text = next(each for each in members(ast.parse(source).body) if each[0] == name)
    if not isinstance(node, ast.ClassDef):
        yield f"### `{signature(name, node)}`\n\n{text}\n"
        return
    bases = ", ".join(base for base in map(ast.unparse, node.bases) if base != "ABC")
    yield f"### `{name}{f'({bases})' * bool(bases)}`\n\n{text}\n"
    listed = []
    for member, inner, about in members(node.body):
        if member == "__init__":
            listed.append((member, signature(name, inner), ""))
            own = ((key.removeprefix("self."), words) for key, _, words in members(inner.body))
            listed += [(key, key, words) for key, words in own if words and key[0] != "_"]
        elif not member.startswith("_"):
            listed.append((member, signature(member, inner), about))
    shown = [(code, about) for key, code, about in listed if key not in LEFT_OUT.get(name, ())]
    # Attributes that have no docstring share a line, which the constructor does not join.
    runs = itertools.groupby(shown, key=lambda each: (each[1], each[0].startswith(f"{name}(")))
    for (about, _), group in runs:
        codes = ", ".join(f"`{code}`" for code, _ in group)
        yield " ".join(f"- {codes}{': ' * bool(about)}{about}".split())
    yield from [""] * bool(shown)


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
