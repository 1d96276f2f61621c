"""What the page is told of an ordinary drive."""

from __future__ import annotations

import math
from collections.abc import Sized
from typing import Any

import numpy as np

from eca_ros.analysis.drives.drive import RecordedDrive
from eca_ros.analysis.page import packing
from eca_ros.analysis.runs.trace import Column
from eca_ros.analysis.summary import Summary
from eca_ros.robot.geometry import NO_POINTS, Points, to_start
from eca_ros.robot.perception import FEELS
from eca_ros.robot.sensing.view import View

_MOST_FRAMES = 600
_MOST_POINTS = 2000
_MOST_POSES = 4000
_MOST_EVENTS = 4000
_MOST_CELLS = 6000
_NEAR = 3.0
"""Metres within which a return is drawn as part of the surroundings."""


def drive_content(drive: RecordedDrive, summary: Summary) -> dict[str, Any]:
    """Return a drive's data, in the frame of its odometry."""
    frames = [drive.frames[index] for index in _sample(drive.frames, _MOST_FRAMES)]
    clouds, near = [], [NO_POINTS]
    for frame in frames:
        points = View(frame.scan, drive.profile).points if frame.feelings else NO_POINTS
        clouds.append(to_start(frame.pose, points[_sample(points, _MOST_POINTS)]))
        near.append(to_start(frame.pose, points[np.abs(points) < _NEAR]))
    cell, cells = _surroundings(np.concatenate(near if len(drive.path) else near[:2]))
    points = np.concatenate([NO_POINTS, *clouds])
    events = [(time, enacted.label) for time, enacted in drive.experience if enacted]
    facts = {
        "summary": summary,
        "placeSize": drive.profile.place_size,
        "outline": _pairs(drive.profile.footprint.corners),
        "path": drive.path[_sample(drive.path, _MOST_POSES)],
        "cell": cell,
        "cells": _pairs(cells),
        "actions": list(FEELS),
        "frames": [
            {
                "time": round(frame.time, 2),
                "pose": np.array(frame.pose),
                "feelings": [[f.wall, np.array(f.position)] for f in frame.feelings.values()],
                "points": len(cloud),
            }
            for frame, cloud in zip(frames, clouds, strict=True)
        ],
        "events": [event for event in events if not event[1].startswith("feel")][:_MOST_EVENTS],
    }
    columns = {"x": packing.numbers(points.real, 2), "y": packing.numbers(points.imag, 2)}
    return {"facts": packing.packed(facts), "points": columns}


def _sample(items: Sized, most: int) -> list[int]:
    """Return the indices of an even sample that has both ends."""
    return [round(at) for at in np.linspace(0, len(items) - 1, min(len(items), most)).tolist()]


def _pairs(points: Points) -> Column:
    return np.column_stack([points.real, points.imag])


def _surroundings(points: Points) -> tuple[float, Points]:
    """Return a cell's size, and the cells that the lidar hit more often than strays do."""
    cell = 0.04
    while True:
        cells, hits = np.unique(np.round(points / cell), return_counts=True)
        cells = cells[hits >= math.sqrt(hits.mean())] if len(cells) else cells
        if len(cells) <= _MOST_CELLS:
            return cell, cells * cell
        cell *= 1.5
