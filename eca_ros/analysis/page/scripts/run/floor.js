// The body on its floor: at one step, and over a whole run.

import { drawBody, drawPlan, drawScene, sceneBounds } from "#page/run/scene.js";
import { turtleGlyph } from "#page/run/vocabulary.js";
import { BLUE, colourAt, faded, GREEN, GREY, VERMILION, WHITE } from "#page/widgets/colours.js";
import { MapFigure, metres, placeWidths } from "#page/widgets/map.js";
import {
  boundsOf,
  extent,
  groupBy,
  lastAtMost,
  range,
  relativeTo,
  seenFrom,
  square,
} from "#page/widgets/numbers.js";
import { figures, titled } from "#page/widgets/text.js";

const TRAIL = 24;
const LATEST = 300;
const MOST_SEGMENTS = 20000;
const MOST_FELT = 4000;
const MOST_BUMPS = 500;
/** A body that moves more places than this in one step was carried. */
const LONGEST_MOVE = 1.8;

/** @type {WeakMap<Run, Point[][]>} */
const feltWalls = new WeakMap();
/** @type {WeakMap<Run, Span[]>} */
const pathBounds = new WeakMap();

/** What a map of the floor begins with: the scene, or else the walls that were felt. @param {Run} run @param {number} row */
function floorOf(run, row) {
  const scene = run.scene(row);
  const [size, focus] = [run.placeSize, run.pose(row - 1)];
  const unit = size === 1 ? placeWidths : metres;
  if (scene) {
    const basis = [scene.rows.join(), scene.cell_size, ...scene.origin];
    /** @param {Pen} pen */
    const ground = (pen) => drawScene(pen, scene);
    return { bounds: sceneBounds(scene), focus, unit, basis, ground };
  }
  const { x, y } = run.columns;
  const corners = () => [run.pose(-1), ...[0, 1].map((i) => [extent(x)[i], extent(y)[i]])];
  const bounds = pathBounds.get(run) ?? boundsOf(corners(), 2.6 * size);
  const walls = feltWalls.get(run) ?? wallsFelt(run);
  pathBounds.set(run, bounds);
  feltWalls.set(run, walls);
  /** @param {Pen} pen */
  const felt = (pen) => pen.areas(walls, "wall that it felt", faded(GREEN, 0.35));
  return { bounds, focus, unit, basis: [walls], ground: felt };
}

/** @param {Run} run */
function wallsFelt(run) {
  const [cells, pitch] = [new Map(), run.placeSize / 4];
  const solid = run.labels.map((label) =>
    /^(wall|obstacle)$/.test(turtleGlyph(label)?.thing ?? ""),
  );
  for (let row = 0; row < run.length && cells.size < MOST_FELT; row++) {
    if (!solid[run.columns.enacted[row]]) continue;
    const centre = run.position(row).map((n) => Math.round(n / pitch) * pitch);
    cells.set(String(centre), square(centre, 3 * pitch));
  }
  return [...cells.values()];
}

/** The path of some rows. A stretch that is travelled again is drawn once. @param {Run} run @param {number} from @param {number} to */
function pathOf(run, from, to) {
  /** @type {Point[][]} */
  const lines = [];
  const seen = new Set();
  let end = "";
  for (let row = from; row < to && seen.size < MOST_SEGMENTS; row++) {
    const poses = [run.pose(row - 1), run.pose(row)];
    const length = Math.hypot(poses[1][0] - poses[0][0], poses[1][1] - poses[0][1]);
    if (!(length > 0 && length < LONGEST_MOVE * run.placeSize)) continue;
    const [before, after] = poses.map(([x, y]) =>
      String([x, y].map((n) => Math.round((20 * n) / run.placeSize))),
    );
    if (seen.has(`${before} ${after}`)) continue;
    seen.add(`${before} ${after}`);
    if (before === end) lines[lines.length - 1].push(poses[1]);
    else lines.push(poses);
    end = after;
  }
  return lines;
}

/** @param {Pen} pen @param {Run} run @param {number} row */
function drawCompanions(pen, run, row) {
  /** @type {Companion[]} */
  const companions = run.facts.companions ?? [];
  companions.forEach(({ name, steps, poses }, i) => {
    const now = lastAtMost(steps.length, (k) => steps[k], run.step(row) - 1);
    const [pose, trail] = [poses[now], poses.slice(Math.max(now - TRAIL, 0), now + 1)];
    const moves = trail.slice(1).map((to, k) => [trail[k], to]);
    const walked = moves.filter(
      ([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]) < LONGEST_MOVE * run.placeSize,
    );
    pen.lines(walked, "", faded(colourAt(i + 1), 0.45), 2);
    drawBody(pen, pose, run.placeSize, name, colourAt(i + 1));
  });
}

/** @param {Pen} pen @param {Run} run @param {number} row */
function drawInteraction(pen, run, row) {
  // A step that is only intended shows the one before it.
  const shown = run.enacted(row) === undefined ? row - 1 : row;
  if (shown < 0) return;
  const [at, pose] = [run.position(shown), run.pose(row - 1)];
  if (!(Math.hypot(at[0] - pose[0], at[1] - pose[1]) > run.placeSize / 3)) return;
  const glyph = run.vocabulary.glyph(run.enacted(shown));
  const angle = glyph.symbol === "triangle-right" ? run.pose(shown - 1)[2] : 0;
  pen.mark(at, glyph.name, { ...glyph, angle, size: 13, edgeWidth: 1.5 }, run.enacted(shown));
}

/** The figure is offered to the lab, whose brushes paint on it. @param {Element} parent */
export function bodyPanel(parent) {
  const figure = new MapFigure(parent, "Body", " ", 250);
  figure.card.classList.add("body");
  /** @type {Panel} */
  const show = async (run, row) => {
    const { pose: believed, route = [] } = (await run.reasons.at(row)) ?? {};
    const [pose, size] = [run.pose(row - 1), run.placeSize];
    // The plan is laid out from the body, as the agent believes that it lies.
    const plan = route.map((place) =>
      seenFrom(
        pose,
        relativeTo(believed ?? [NaN], place).map((n) => n * size),
      ),
    );
    figure.moment = `step ${figures(run.step(row))}`;
    figure.setCaption(
      run.facts.truePoses ? "Where it truly was when it chose." : "By its own displacements.",
    );
    figure.draw({
      ...floorOf(run, row),
      draw(pen) {
        const from = Math.max(row - TRAIL, run.amongSameWalls(row)[0]);
        pen.lines(pathOf(run, from, row), "last steps", faded(BLUE, 0.35), 3);
        drawPlan(pen, [pose, ...plan], size);
        drawCompanions(pen, run, row);
        drawBody(pen, pose, size);
        drawInteraction(pen, run, row);
      },
    });
  };
  return Object.assign(show, { figure });
}

/** Each place where the body bumped, with how often. @param {Run} run @param {number} from @param {number} to */
function bumpsOf(run, from, to) {
  const rows = range(from, to).filter((row) => run.enacted(row) === "bump");
  /** @param {number} row */
  const at = (row) => seenFrom(run.pose(row - 1), [run.placeSize / 2, 0]);
  const places = groupBy(rows, (row) =>
    String(at(row).map((n) => Math.round((8 * n) / run.placeSize))),
  );
  return [...places.values()].slice(0, MOST_BUMPS).map((own) => ({
    point: at(own[0]),
    hint: `${figures(own.length)} here, the last at step ${figures(run.step(own[own.length - 1]))}`,
  }));
}

/** Where the walls change, it shows the part of the run that had those of the present step. @type {PanelMaker} */
export function pathPanel(parent) {
  const figure = new MapFigure(parent, "Path", " ", 210);
  let shown = -1;
  return (run, row) => {
    const [from, to] = run.amongSameWalls(row);
    if (from === shown) return;
    shown = from;
    const split = Math.max(to - LATEST, from);
    const floor = floorOf(run, from);
    figure.moment = `steps ${figures(run.step(from))} to ${figures(run.step(to - 1))}`;
    figure.setCaption(
      `${titled(figure.moment)}${to - from < run.length ? ", while these walls stood" : ""}.`,
    );
    const [earlier, latest] = [pathOf(run, from, split), pathOf(run, split, to)];
    const bumps = bumpsOf(run, from, to);
    const cross = { symbol: "x", color: VERMILION, edge: WHITE, size: 12 };
    figure.draw({
      ...floor,
      draw(pen) {
        pen.lines(earlier, "earlier", GREY, 1.5);
        pen.lines(latest, split > from ? `last ${LATEST} steps` : "path", BLUE, 2.5);
        pen.mark(run.pose(from - 1), "start", {
          symbol: "circle",
          color: WHITE,
          size: 10,
          edgeWidth: 2,
        });
        for (const { point, hint } of bumps) pen.mark(point, "bump", cross, hint);
      },
    });
  };
}
