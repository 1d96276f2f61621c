// The floor and the body, as every map draws them.

import {
  BLUE,
  colourAt,
  MUTED,
  ORANGE,
  PURPLE,
  VERMILION,
  WHITE,
  YELLOW,
} from "#page/widgets/colours.js";
import { box, clamp, extent, groupBy } from "#page/widgets/numbers.js";

/** What each character of a scene stands for. Any other but the floor is named by itself. */
const CELLS = new Map([
  ["#", ["wall", "#73cab2"]],
  ["g", ["glass", "#9ad2f2"]],
  ["f", ["food", YELLOW]],
  ["*", ["goal", ORANGE]],
  ["p", ["prey", PURPLE]],
  ["h", ["harm", MUTED]],
]);

/** @param {string} cell */
export const cellColour = (cell) =>
  cell === "." ? WHITE : (CELLS.get(cell)?.[1] ?? colourAt(cell.charCodeAt(0)));

/** Neighbours in a row are joined. @param {Pen} pen @param {Scene} scene */
export function drawScene(pen, { rows, cell_size: size, origin }) {
  const strips = rows.flatMap((row, r) =>
    [...row.matchAll(/([^. ])\1*/g)].map(({ index, 0: strip, 1: cell }) => {
      const left = origin[0] + (index - 0.5) * size;
      const low = origin[1] + (rows.length - r - 1.5) * size;
      return { cell, shape: box(left, left + strip.length * size, low, low + size) };
    }),
  );
  for (const [cell, own] of groupBy(strips, (strip) => strip.cell)) {
    const shapes = own.map(({ shape }) => shape);
    pen.areas(shapes, CELLS.get(cell)?.[0] ?? `“${cell}”`, cellColour(cell));
  }
}

/** @param {Scene} scene @returns {Span[]} */
export function sceneBounds({ rows, cell_size: size, origin }) {
  const counts = [extent(rows.map((row) => row.length))[1], rows.length];
  return counts.map((count, i) => [origin[i] - size / 2, origin[i] + (count - 0.5) * size]);
}

/** @param {Pen} pen @param {Pose} pose @param {number} width in the plane's unit */
export function drawBody(pen, pose, width, name = "body", color = BLUE) {
  const size = clamp(0.62 * width * pen.scale, 9, 44);
  pen.mark(pose, name, { symbol: "arrow", color, size, angle: pose[2] });
}

/** @param {Pen} pen @param {Point[]} route from the body on @param {number} width of a place */
export function drawPlan(pen, route, width) {
  if (route.length < 2) return;
  pen.lines([route], "plan", VERMILION, 2.5, "dash");
  const size = clamp(0.5 * width * pen.scale, 11, 20);
  pen.mark(route[route.length - 1], "where it leads", {
    symbol: "star",
    color: VERMILION,
    edge: WHITE,
    size,
  });
}
