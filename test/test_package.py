"""The manifests, the lock file and the installed executables agree with the source."""

import ast
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree as ET

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import eca_ros
from eca_ros import resources
from eca_ros.resources import resource

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
MANIFEST = ET.parse(ROOT / "package.xml").getroot()
DEPENDENCIES = [Requirement(line) for line in PYPROJECT["project"]["dependencies"]]
LIBRARIES = {r.name for r in DEPENDENCIES if not r.name.startswith("ros-")}
DISTRIBUTIONS = {"cv2": "opencv-python-headless", "PIL": "pillow", "yaml": "pyyaml"}
ROBOT_KEYS = {"python3-numpy", "python3-transforms3d", "python3-yaml"}
ROBOT_NODES = ["agent", "check", "turtlebot", "watchdog"]

needs_ros = pytest.mark.skipif(not find_spec("rclpy"), reason="no ROS on this platform")


def imported_modules():
    """Return the top-level names of the libraries that the source imports."""
    names = set()
    for file in (ROOT / "eca_ros").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - {"eca_ros", *sys.stdlib_module_names}


def is_ros(module):
    return bool(re.fullmatch(r"rclpy|rosidl_\w+|ament_\w+|\w+_(msgs|srvs|interfaces)", module))


def python(code, *, cwd):
    command = [sys.executable, "-c", code]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def refusing(modules):
    """Return code after which the given modules cannot be imported."""
    return f"import sys; sys.modules.update(dict.fromkeys({sorted(modules)})); "


def test_the_manifest_has_the_package_version():
    assert MANIFEST.findtext("version") == eca_ros.__version__


def test_every_imported_library_is_declared():
    used = {DISTRIBUTIONS.get(name, name) for name in imported_modules() if not is_ros(name)}
    assert set(map(canonicalize_name, used)) - {"dask", "distributed"} <= LIBRARIES


def test_the_manifest_names_what_a_robot_needs():
    keys = {element.text for element in MANIFEST if element.tag in {"depend", "exec_depend"}}
    assert keys >= ROBOT_KEYS | set(filter(is_ros, imported_modules()))


def test_a_colcon_workstation_gets_each_library_at_the_version_that_pip_would():
    lines = (ROOT / "requirements-colcon.txt").read_text(encoding="utf-8").splitlines()
    listed = [Requirement(line) for line in lines if not line.startswith("#")]
    assert listed == [r for r in DEPENDENCIES if r.name in LIBRARIES], "run `make lock`"


def test_the_lock_file_pins_every_requirement_and_names_no_place():
    text = (ROOT / "requirements.lock").read_text(encoding="utf-8")
    assert "/" not in text
    pins = {}
    for name, version in re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE):
        pins.setdefault(name, []).append(version)
    declared = [
        *PYPROJECT["build-system"]["requires"],
        *PYPROJECT["project"]["dependencies"],
        *PYPROJECT["dependency-groups"]["dev"],
    ]
    for requirement in map(Requirement, declared):
        versions = pins.get(canonicalize_name(requirement.name), [])
        assert versions, f"{requirement.name} is not locked: run `make lock`"
        assert all(version in requirement.specifier for version in versions), requirement


@pytest.mark.parametrize(
    ("system", "machine", "expected"),
    [("linux", "x86_64", True), ("linux", "aarch64", False), ("darwin", "x86_64", False)],
)
def test_ros_wheels_are_asked_for_only_where_they_exist(system, machine, expected):
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": "3.12"}
    build = map(Requirement, PYPROJECT["build-system"]["requires"])
    wheels = [r for r in (*DEPENDENCIES, *build) if r.name.startswith(("ros-", "cmake"))]
    assert {r.marker.evaluate(platform) for r in wheels} == {expected}


def test_a_checkout_serves_its_own_resources():
    assert resource("msg", "Coupling.msg") == ROOT / "msg" / "Coupling.msg"


@pytest.mark.parametrize(
    "site", ["lib/python3.12/site-packages", "local/lib/python3.10/dist-packages", "."]
)
def test_an_installation_serves_the_resources_of_its_prefix(tmp_path, site):
    share, package = tmp_path / "share" / "eca_ros", tmp_path / site / "eca_ros"
    share.mkdir(parents=True)
    package.mkdir(parents=True)
    shutil.copy(ROOT / "package.xml", share)
    shutil.copy(resources.__file__, package)
    found = python("from resources import resource; print(resource('config'))", cwd=package)
    assert Path(found) == share.resolve() / "config"


def test_the_package_works_without_ros_or_the_workstation_libraries(tmp_path):
    absent = imported_modules() - {"numpy", "transforms3d", "yaml"}
    code = "import eca_ros as e; print(e.make_agent('eca', e.make_world('small_loop').coupling))"
    assert "eca_ros" in python(refusing(absent) + code, cwd=tmp_path)


@needs_ros
@pytest.mark.ros
def test_the_robots_nodes_import_no_workstation_library(tmp_path):
    absent = {m for m in imported_modules() if not is_ros(m)} - {"numpy", "transforms3d", "yaml"}
    imports = ", ".join(f"eca_ros.nodes.{node}" for node in ROBOT_NODES)
    assert python(f"{refusing(absent)}import {imports}; print('ok')", cwd=tmp_path) == "ok"


@needs_ros
@pytest.mark.ros
def test_each_node_has_an_executable_and_runs_as_a_module():
    executables = list(Path(sys.prefix, "lib", "eca_ros").iterdir())
    modules = {
        file.stem
        for file in (ROOT / "eca_ros" / "nodes").glob("*.py")
        if '__name__ == "__main__"' in file.read_text(encoding="utf-8")
    }
    assert {file.name for file in executables} == modules
    assert all(os.access(file, os.X_OK) for file in executables)


@needs_ros
@pytest.mark.ros
@pytest.mark.parametrize("definition", sorted(resource("msg").glob("*.msg")), ids=lambda f: f.stem)
def test_the_generated_messages_match_their_definitions(definition):
    from eca_ros import msg

    lines = (line.partition("#")[0] for line in definition.read_text(encoding="utf-8").splitlines())
    fields = [line.split()[1] for line in lines if re.match(r"\S+ +[a-z]", line)]
    generated = getattr(msg, definition.stem).get_fields_and_field_types()
    assert list(generated) == fields, "run `make venv`"


def test_a_missing_python_is_named():
    command = ["make", "-C", ROOT, "venv", "PYTHON=no-such-python"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode != 0
    assert "Missing Python 3.10 or later" in result.stderr


@needs_ros
def test_a_missing_compiler_is_named_before_anything_is_installed(tmp_path):
    command = [sys.executable, ROOT / "scripts" / "environment.py", tmp_path / "venv"]
    result = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "a C++ compiler" in result.stderr
    assert not (tmp_path / "venv" / "bin").exists()
