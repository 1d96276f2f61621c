"""Each launch file names only executables, files, arguments and parameters that exist.

The ROS wheels have no `ros2 launch`, so the files are read here and their nodes started directly.
"""

import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree as ET

import pytest

from eca_ros.cli.main import main
from eca_ros.resources import resource

FILES = sorted(resource("launch").glob("*.xml"))
SHARE = "$(find-pkg-share eca_ros)"
VARIABLE = re.compile(r"\$\(var ([\w-]+)\)")
REQUIRED = {"robot": "tb3_burger", "bag": "a_run"}

each_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)


def elements(file, tag=None):
    return list(ET.parse(file).getroot().iter(tag))


def own_arguments(file):
    """Return the file's <arg> declarations, without the values that it passes to includes."""
    return [argument for argument in elements(file, "arg") if "value" not in argument.attrib]


def expand(text, file):
    """Substitute the arguments' defaults and this package's folders."""
    values = {
        a.get("name"): a.get("default", REQUIRED.get(a.get("name"))) for a in own_arguments(file)
    }
    values |= {let.get("name"): let.get("value") for let in elements(file, "let")}
    text = VARIABLE.sub(lambda match: expand(values[match[1]], file), text)
    return text.replace(SHARE, str(resource())).replace("$(dirname)", str(file.parent))


def our_nodes(file):
    return [node for node in elements(file, "node") if node.get("pkg") == "eca_ros"]


def test_there_are_launch_files():
    assert resource("launch", "small_loop.launch.xml") in FILES


@each_file
def test_each_argument_is_described_declared_before_use_and_used(file):
    declared, used = set(), set()
    for element in elements(file):
        variables = set(VARIABLE.findall(" ".join(element.attrib.values())))
        assert variables <= declared
        used |= variables
        if element.tag == "let" or (element.tag == "arg" and "value" not in element.attrib):
            declared.add(element.get("name"))
    assert used == declared
    assert all(argument.get("description") for argument in own_arguments(file))


@each_file
def test_the_file_holds_no_logic(file):
    assert not re.findall(r"\$\((?:eval|command)\b", file.read_text(encoding="utf-8"))


@each_file
def test_no_quote_spans_a_substitution(file):
    """Launch splits a command line at its substitutions first, and each piece into words."""
    for node in elements(file, "node"):
        for attribute in ("args", "ros_args"):
            for piece in re.split(r"\$\([^)]*\)", node.get(attribute, "")):
                shlex.split(piece)


@each_file
def test_each_node_has_only_attributes_that_every_humble_parses(file):
    known = {"pkg", "exec", "name", "namespace", "args", "ros_args", "output", "if", "unless"}
    for node in elements(file, "node"):
        assert set(node.attrib) <= known | {"respawn", "respawn_delay"}


@each_file
def test_each_package_that_is_launched_is_in_the_manifest(file):
    declared = {element.text for element in elements(resource("package.xml"), "exec_depend")}
    assert {node.get("pkg") for node in elements(file, "node")} <= {"eca_ros", *declared}


@each_file
def test_each_named_file_exists(file):
    values = (value for element in elements(file) for value in element.attrib.values())
    pattern = re.escape(str(resource())) + r"/[^\s'\"]+"
    paths = [Path(path) for value in values for path in re.findall(pattern, expand(value, file))]
    assert [path for path in paths if not path.exists()] == []


@each_file
def test_each_include_gets_only_arguments_that_it_declares(file):
    for include in elements(file, "include"):
        included = Path(expand(include.get("file"), file))
        if included in FILES:
            declared = {argument.get("name") for argument in own_arguments(included)}
            assert {argument.get("name") for argument in include.iter("arg")} <= declared


@pytest.mark.ros
@each_file
def test_each_node_starts_with_the_parameters_that_it_is_given(file, tmp_path):
    rclpy = pytest.importorskip("rclpy")
    from rcl_interfaces.srv import ListParameters
    from rclpy.executors import SingleThreadedExecutor

    from eca_ros.nodes.support.processes import Processes

    if file.name == "replay.launch.xml":
        assert main(["run", "--steps", "3", "--out", str(tmp_path / REQUIRED["bag"])]) == 0
    with Processes() as processes:
        context = rclpy.Context()
        rclpy.init(context=context, domain_id=processes.domain)
        observer = rclpy.create_node("observer", context=context)
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(observer)
        try:
            started = []
            # A namespace each keeps the nodes apart, so that none finishes a run and leaves.
            for number, node in enumerate(our_nodes(file)):
                name = node.get("name", node.get("exec"))
                process = processes.start(
                    [*command(node, file), "-r", f"__ns:=/n{number}"],
                    env={**processes.environment, "HOME": str(tmp_path)},
                    cwd=tmp_path,
                    stderr=subprocess.PIPE,
                    text=True,
                )
                client = observer.create_client(
                    ListParameters, f"/n{number}/{name}/list_parameters"
                )
                started.append((process, client))

            # A node answers only once it has accepted its parameters; a wrong one ends it.
            deadline = time.monotonic() + 120
            for process, client in started:
                answer = client.call_async(ListParameters.Request())
                while not answer.done():
                    assert process.poll() is None, process.stderr.read()
                    assert time.monotonic() < deadline, process.args
                    answer = client.call_async(ListParameters.Request())
                    executor.spin_until_future_complete(answer, timeout_sec=0.5)
        finally:
            executor.shutdown()
            context.shutdown()


def command(node, file):
    """Return a <node>'s command line, with the launch file's defaults."""
    words = [Path(sys.prefix, "lib", "eca_ros", node.get("exec")), "--ros-args"]
    if "name" in node.attrib:
        words += ["-r", f"__node:={node.get('name')}"]
    for parameter in node.iter("param"):
        if "from" in parameter.attrib:
            words += ["--params-file", expand(parameter.get("from"), file)]
        else:
            text = expand(parameter.get("value"), file)
            words += ["-p", f"{parameter.get('name')}:={text or repr('')}"]
    return words
