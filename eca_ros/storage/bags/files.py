"""Which files make up a bag. Its metadata is a hint, and may be absent or wrong."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from eca_ros.enaction.errors import InputError

_METADATA = "metadata.yaml"
_PART = re.compile(r"(?P<base>[^.].*?)(_(?P<number>\d+))?\.(mcap|db3)(\.zstd?)?", re.IGNORECASE)


class BagFiles(NamedTuple):
    """A bag's files in order, how many messages its metadata lists, and what is amiss."""

    parts: list[Path]
    listed_messages: int | None = None
    losses: tuple[str, ...] = ()
    listed_types: Mapping[str, int] = {}
    """How many messages of each type the metadata lists."""


def find_files(path: Path) -> BagFiles:
    """Find the bag at a file, a bag's folder, its metadata.yaml, or a run's folder."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_file() and path.name != _METADATA:
        return BagFiles([path])
    if not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: not a file or a folder; save the bag first")
    folder = path if path.is_dir() else path.parent
    present = _parts(folder)
    if not present and (folder / "bag").is_dir():
        folder /= "bag"
        present = _parts(folder)
    if not present:
        raise InputError(f"{folder}: holds no .mcap or .db3 file; {_advice(folder)}")
    try:
        listed, messages, kinds = _read_metadata(folder / _METADATA)
    except FileNotFoundError:
        amiss = "is missing, as when a recorder is killed"
    except (OSError, ValueError, LookupError, TypeError, RecursionError, yaml.YAMLError):
        amiss = "cannot be read"
    else:
        return _reconcile(present, listed, messages)._replace(listed_types=kinds)
    note = f"{_METADATA} {amiss}; the files in the folder were read without it."
    return BagFiles(list(present.values()), None, (note,))


def _advice(folder: Path) -> str:
    """Say what to do about a folder that holds no messages."""
    if (folder / _METADATA).exists():
        return f"copy the files that its {_METADATA} lists into it"
    for depth in ("*", "*/bag"):
        if inner := sorted(folder.glob(f"{depth}/{_METADATA}")):
            return f"name a bag inside it, such as {inner[0].parent}, or all as {folder / depth}"
    if old := sorted(each.name for each in folder.glob("*.bag") if each.is_file()):
        return f"if {old[0]} is a ROS 1 bag, convert it with rosbags-convert"
    return "name a ROS 2 bag"


def _parts(folder: Path) -> dict[tuple[str, int], Path]:
    """Map each part to its file. Playing a compressed bag leaves a second, plain copy beside it."""
    files = sorted((file for file in folder.iterdir() if file.is_file()), reverse=True)
    return dict(sorted({key: file for file in files if (key := _key(file.name))}.items()))


def _key(name: str) -> tuple[str, int] | None:
    match = _PART.fullmatch(name)
    return (match["base"], int(match["number"] or -1)) if match else None


def _read_metadata(path: Path) -> tuple[list[str], int, Counter[str]]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    data = yaml.load(path.read_text(encoding="utf-8-sig"), loader)["rosbag2_bagfile_information"]  # noqa: S506
    kinds = Counter[str]()
    for topic in dict(data).get("topics_with_message_count") or ():
        kinds[topic["topic_metadata"]["type"]] += int(topic["message_count"])
    names = [Path(name).name for name in data["relative_file_paths"]]
    return names, int(data["message_count"]), kinds


def _reconcile(present: dict[tuple[str, int], Path], listed: list[str], messages: int) -> BagFiles:
    keys = {key: name for name in listed if (key := _key(name))}
    if not keys.keys() & present.keys():  # The files were renamed.
        return BagFiles(list(present.values()), messages)
    bases = {base for base, _ in keys}
    order = [key for key in keys if key in present]
    if later := [key for key in present if key[0] in bases and key not in keys]:
        order = sorted(order + later)
    losses = [f"{name} is missing." for key, name in keys.items() if key not in present]
    losses += [
        f"{file.name} is not listed in {_METADATA}, and was left out."
        for key, file in present.items()
        if key[0] not in bases
    ]
    return BagFiles([present[key] for key in order], messages, tuple(losses))
