"""What `eca analyze` prints, as plain data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from eca_ros.analysis.drives.drive import RecordedDrive
from eca_ros.analysis.recording import Recording
from eca_ros.analysis.runs import games
from eca_ros.analysis.runs.scores import Scored

Summary = dict[str, Any]


def summarize_run(scored: Scored) -> Summary:
    """Describe one run. What the bag does not say is None."""
    trace, run = scored.trace, scored.trace.run
    first, last = (int(step) for step in trace.columns["step"][[0, -1]])
    unenacted = np.setdiff1d(np.array(trace.interruptions, float), trace.columns["step"])
    interrupted = unenacted[(unenacted > first) & (unenacted < last)]
    notes = list(trace.notes)
    if first - 1 > np.count_nonzero(unenacted < first):
        notes.append(f"The recording began in mid-run, at step {first:,}.")
    if (missing := last - first + 1 - len(trace) - len(interrupted)) > 0:
        notes.append(f"Steps between {first:,} and {last:,} are missing ({missing:,}).")
    parameters = trace.settings.get("parameters")
    return {
        "run_id": trace.run_id,
        "namespace": trace.namespace or "/",
        "version": run and run.version,
        "agent": run and run.agent,
        "seed": run and run.seed,
        "resumed": run and bool(run.state),
        "learning": run and run.learning,
        "parameters": dict(run.parameters) if run else {},
        "world": str(trace.settings["world"]) if "world" in trace.settings else None,
        "world_parameters": parameters if isinstance(parameters, dict) else {},
        "interactions": len(trace),
        "first_step": first,
        "last_step": last,
        "seconds": round(float(trace.columns["time"].max()), 3),
        "interruptions": len(trace.interruptions),
        "faults": dict(trace.faults),
        "scores": scored.scores,
        "baselines": {games.BASELINE: scored.baseline} if scored.baseline else {},
        "knowledge": trace.knowledge,
        "knowledge_step": trace.knowledge_step,
        "notes": notes,
    }


def summarize_drive(drive: RecordedDrive) -> Summary:
    """Describe an ordinary drive."""
    sensors = drive.sensors
    felt = Counter(
        feeling.label(action)
        for frame in drive.frames
        for action, feeling in frame.feelings.items()
    )
    times = [*drive.path[-1:, 0].tolist(), *(frame.time for frame in drive.frames[-1:])]
    return {
        "namespace": sensors.namespace or "/",
        "scan": sensors.scan and sensors.scan.name,
        "odom": sensors.odom and sensors.odom.name,
        "robot": sensors.scan and drive.profile.name,
        "seconds": round(max(times), 3),
        "metres": round(drive.distance, 3) if len(drive.path) else None,
        "scans": sensors.scan.count if sensors.scan else 0,
        "scans_felt": sum(bool(frame.feelings) for frame in drive.frames),
        "felt": dict(sorted(felt.items())),
        "experience": sum(enacted is not None for _, enacted in drive.experience),
        "bundles": drive.bundles,
        "findings": [finding._asdict() for finding in drive.findings],
    }


def summarize_bag(recording: Recording, runs: list[Summary], drives: Sequence[Summary]) -> Summary:
    """Describe one bag. `scores`, `baselines` and `knowledge` are those of its longest run."""
    longest = max(runs, key=lambda run: run["interactions"], default={})
    return {
        "bag": str(recording.bag.path),
        "interactions": recording.interactions,
        "topics": recording.bag.counts,
        "losses": recording.losses,
        "notes": recording.notes,
        "nothing": None if runs or drives else _why_nothing(recording),
        **{key: longest.get(key, {}) for key in ("scores", "baselines", "knowledge")},
        "runs": runs,
        "drives": list(drives),
    }


def _why_nothing(recording: Recording) -> str:
    bag = recording.bag
    if not any(bag.counts.values()):
        reason = "holds no readable message" if recording.losses else "holds no messages"
    else:
        reason = "holds no enacted interaction, and no robot's scan or odometry"
    return f"There is nothing to analyse: {bag.path} {reason}."
