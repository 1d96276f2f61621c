// An ordinary bag: the path, what the body would have felt along it, and the robot's health.

import { bundlesTable } from "#page/run/knowledge.js";
import { drawBody } from "#page/run/scene.js";
import { MOVES, Vocabulary } from "#page/run/vocabulary.js";
import { axis, lanesAxis, markers, patch } from "#page/widgets/chart.js";
import { BLUE, FAINT, faded, GREEN, GREY, MUTED, VERMILION, WHITE } from "#page/widgets/colours.js";
import { card, h, heading, note } from "#page/widgets/elements.js";
import { findingsTable } from "#page/widgets/findings.js";
import { MapFigure, metres } from "#page/widgets/map.js";
import {
  boundsOf,
  box,
  extent,
  lastAtMost,
  range,
  relativeTo,
  seenFrom,
  square,
} from "#page/widgets/numbers.js";
import { Player } from "#page/widgets/player.js";
import { Strip } from "#page/widgets/strip.js";
import { figures } from "#page/widgets/text.js";
import { unpackColumns, unpackJson } from "#page/widgets/unpack.js";

const SIDES = ["left", "front", "right"];
const UPRIGHT = [0, 0, Math.PI / 2];

/**
 * @typedef {object} Frame One scan.
 * @property {number} time
 * @property {Pose} pose
 * @property {[boolean, Point][]} feelings For each side, whether it felt a wall, and where.
 * @property {number} points How many returns it has.
 * @property {() => Point[]} scan Those returns, in the frame of the odometry.
 *
 * @typedef {object} Drive
 * @property {Json} summary
 * @property {Frame[]} frames
 * @property {number} placeSize
 * @property {Point[]} outline
 * @property {number[][]} path Each a time and a pose.
 * @property {number} cell
 * @property {Point[]} cells
 * @property {string[]} actions
 * @property {[number, string][]} events
 */

/** @param {Element} parent @param {Json} packed @param {AbortSignal} signal */
export async function driveView(parent, packed, signal) {
  /** @type {Drive} */
  const drive = await unpackJson(packed.facts);
  const { x, y } = await unpackColumns(packed.points);
  const { summary, frames } = drive;
  let end = 0;
  for (const frame of frames) {
    const start = end;
    end += frame.points;
    frame.scan = () => range(start, start + frame.points).map((i) => [x[i], y[i]]);
  }
  parent.setAttribute("data-subject", "a robot's drive");
  parent.append(driveHeading(summary));
  const felt = summary.scans_felt > 0;
  if (summary.scan && !felt) {
    parent.append(note("The body could not feel with these scans. The findings say why."));
  }
  if (felt && frames.length < summary.scans) {
    const sample = `${frames.length} of the ${figures(summary.scans)} scans`;
    parent.append(note(`The slider and the tape show an even sample of ${sample}.`));
  }
  const player = felt ? scanPlayer(parent, frames, signal) : null;
  const row = parent.appendChild(h("div.row.wide"));
  if (summary.odom) surroundingsView(row, drive, player);
  if (player) {
    feelingView(row, drive, player);
    feltTape(parent, drive, player);
    driveBundles(parent, summary);
  }
  findingsCard(parent, summary.findings);
  await player?.go(0);
}

/** @param {Element} parent @param {Frame[]} frames @param {AbortSignal} signal */
function scanPlayer(parent, frames, signal) {
  /** @param {number} row */
  const walls = (row) => String(frames[row]?.feelings.map(([wall]) => wall));
  return new Player(
    parent,
    { length: frames.length, step: (row) => row + 1, rowAt: (step) => Math.round(step) - 1 || 0 },
    signal,
    { unit: "scan", notable: "change", isNotable: (row) => walls(row) !== walls(row - 1) },
  );
}

/** @param {Json} summary */
function driveHeading({ namespace, scan, odom, robot, metres: driven, seconds, felt, scans_felt }) {
  const shares = SIDES.map((side) => [
    `Wall ${side === "front" ? "in" : "on the"} ${side}`,
    `${Math.round((100 * (felt[`feel_${side}_wall`] ?? 0)) / scans_felt)}%`,
    "of the scans",
  ]);
  const tiles = [
    odom && ["Driven", metres(driven)],
    ["Duration", `${figures(Math.round(seconds))} s`],
    ...(scans_felt ? shares : []),
  ];
  const facts = [
    "No agent ran",
    namespace !== "/" && `in ${namespace}`,
    [scan, odom].filter(Boolean).join(" and "),
    scans_felt && `felt as a ${robot}`,
  ];
  return heading("A robot's drive", facts, tiles.filter(Boolean));
}

/**
 * The robot's outline and its three neighbouring places, as seen from `pose`.
 * @param {Pen} pen @param {Drive} drive @param {Frame} frame @param {Pose} pose
 */
function drawFeelings(pen, { outline, placeSize }, { feelings }, pose) {
  /** @param {boolean} wall */
  const places = (wall) =>
    feelings
      .filter(([felt]) => felt === wall)
      .map(([, at]) => square(at, placeSize).map((corner) => seenFrom(pose, corner)));
  pen.areas(places(false), "feels empty", "none", MUTED);
  pen.areas(places(true), "feels a wall", faded(GREEN, 0.4), GREEN);
  pen.areas([outline.map((corner) => seenFrom(pose, corner))], "footprint", faded(BLUE, 0.3), BLUE);
  drawBody(pen, pose, extent(outline.map(([x, y]) => Math.hypot(x, y)))[1] * 1.8);
}

/** @param {Element} parent @param {Drive} drive @param {Player | null} player */
function surroundingsView(parent, drive, player) {
  const caption = `By odometry${player ? ", among what the lidar saw within 3 m" : ""}.`;
  const figure = new MapFigure(parent, "Path", caption, 420);
  const path = drive.path.map(([, x, y]) => [x, y]);
  const bounds = boundsOf([...path, ...drive.cells], 0.3);
  /** @param {Pen} pen */
  const ground = (pen) => {
    const seen = drive.cells.map((centre) => square(centre, drive.cell));
    pen.areas(seen, "seen often", GREY);
    pen.lines([path], "path", BLUE);
    pen.mark(path[0], "start", { symbol: "circle", color: WHITE, size: 9, edgeWidth: 2 });
  };
  if (!player) return figure.draw({ bounds, focus: path[0], unit: metres, ground });
  player.follow((row) => {
    const frame = drive.frames[row];
    /** @param {Pen} pen */
    const draw = (pen) => {
      pen.dots(frame.scan(), "this scan", VERMILION, 3);
      drawFeelings(pen, drive, frame, frame.pose);
    };
    figure.moment = `scan ${row + 1}`;
    figure.draw({ bounds, focus: frame.pose, unit: metres, ground, draw });
  });
}

/** @param {Element} parent @param {Drive} drive @param {Player} player */
function feelingView(parent, drive, player) {
  const caption =
    "Forward is up. A place is a wall if the robot could not step there and turn, or if no beam shows it to be open.";
  const figure = new MapFigure(parent, "What the body feels", caption, 420);
  const whole = h("input", { type: "checkbox", onchange: () => player.go(player.row) });
  figure.tools.prepend(h("label", {}, whole, " Whole scan"));
  const near = square([0, 0], 5.2 * drive.placeSize);
  player.follow((row) => {
    const frame = drive.frames[row];
    const scan = frame.scan().map((point) => seenFrom(UPRIGHT, relativeTo(frame.pose, point)));
    figure.moment = `scan ${row + 1}`;
    figure.draw({
      bounds: whole.checked ? boundsOf([...near, ...scan], 0.1) : boundsOf(near, 0),
      focus: [0, 0],
      unit: metres,
      draw(pen) {
        drawFeelings(pen, drive, frame, UPRIGHT);
        pen.dots(scan, "this scan", VERMILION, whole.checked ? 3 : 5);
      },
    });
  });
}

/** @param {Element} parent @param {Drive} drive @param {Player} player */
function feltTape(parent, { frames, actions, events }, player) {
  const ends = frames.map(({ time }, row) => Math.max(frames[row + 1]?.time ?? time + 0.1, time));
  const kinds = [
    { name: "empty", symbol: "square", color: FAINT },
    { name: "wall", symbol: "square", color: GREEN },
  ];
  const shapes = kinds.flatMap(({ name, color }) => {
    const boxes = frames.flatMap(({ time, feelings }, row) =>
      SIDES.flatMap((side, lane) =>
        feelings[actions.indexOf(`feel_${side}`)]?.[0] === (name === "wall")
          ? [box(time, ends[row], -lane - 0.4, -lane + 0.4)]
          : [],
      ),
    );
    return boxes.length ? [patch(boxes, color)] : [];
  });
  const vocabulary = new Vocabulary([...MOVES.keys()]);
  const moves = events.map(([x, text]) => ({
    ...vocabulary.glyph(text),
    x,
    y: -3,
    size: 11,
    text,
  }));
  const lanes = { ...lanesAxis([...SIDES, "moves"]), fixedrange: true, showgrid: false };
  const layout = {
    xaxis: axis("Time (s)", { showgrid: false }),
    yaxis: axis("", { ...lanes, automargin: false }),
    margin: { l: 48, r: 8, t: 6, b: 40 },
    shapes,
  };
  /** @type {import("#page/widgets/strip.js").Track} */
  const track = {
    render: () => ({ traces: [markers(moves)], layout, keys: [...kinds, ...moves] }),
    firstView: Number.MAX_SAFE_INTEGER,
    whole: [frames[0].time, Math.max(ends[ends.length - 1], frames[0].time + 1)],
    locate: (row) => [frames[row].time, ends[row]],
    rowAt: (x) => lastAtMost(frames.length, (row) => frames[row].time, x),
  };
  const caption = "The bar marks the present scan. Drag to zoom, click to go to a scan.";
  const strip = new Strip(parent, "Feelings along the drive", caption, 150, (row) =>
    player.go(row),
  );
  player.follow((row) => strip.reveal(track, row));
}

/** @param {Element} parent @param {Json} summary */
function driveBundles(parent, { bundles, experience, felt }) {
  const learned = `A fresh eca agent learned from the ${figures(experience)} interactions that this drive amounts to.`;
  const none =
    "No bundle formed: that takes a drive with steps and turns, so that one place is met in two ways.";
  const vocabulary = new Vocabulary([...Object.keys(felt), ...MOVES.keys()]);
  if (bundles.length) card(parent, "Bundles", learned).append(bundlesTable(vocabulary, bundles));
  else card(parent, "Bundles", `${learned} ${none}`);
}

/** @param {Element} parent @param {Json[]} findings */
function findingsCard(parent, findings) {
  const caption =
    "As eca check judges these messages. QoS and the command topic can be checked only on a live robot.";
  card(parent, "Findings", caption).append(findingsTable(findings));
}
