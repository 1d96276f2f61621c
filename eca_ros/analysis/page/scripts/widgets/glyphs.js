// Symbols as SVG, for maps and legends. They have Plotly's names, and `arrow` and `line` besides.

import { INK } from "#page/widgets/colours.js";
import { h, svg } from "#page/widgets/elements.js";

/** Outlines that are about 2 wide. @type {Record<string, string>} */
const OUTLINES = {
  circle: "M1,0A1,1 0 1 1 -1,0A1,1 0 1 1 1,0Z",
  square: "M-.9,-.9H.9V.9H-.9Z",
  diamond: "M1.2,0L0,1.2L-1.2,0L0,-1.2Z",
  "triangle-right": "M1,0L-.6,1.05V-1.05Z",
  star: "M0,-1.3L.32,-.44L1.24,-.4L.52,.17L.76,1.05L0,.55L-.76,1.05L-.52,.17L-1.24,-.4L-.32,-.44Z",
  x: "M0,.4L.6,1L1,.6L.4,0L1,-.6L.6,-1L0,-.4L-.6,-1L-1,-.6L-.4,0L-1,.6L-.6,1Z",
  arrow: "M1.1,0L-.85,.85L-.4,0L-.85,-.85Z",
};

/** Plotly's dashes. @type {Record<string, string>} */
const DASHES = { solid: "none", dash: "5 3", dot: "2 2.5", dashdot: "6 2.5 2 2.5" };

/** The attributes of a line. @param {string} color @param {number} width */
export const stroke = (color, width, dash = "solid") => ({
  fill: "none",
  stroke: color,
  "stroke-width": width,
  "stroke-dasharray": DASHES[dash],
  "stroke-linejoin": "round",
});

/** @param {Glyph} glyph @param {Point} at in pixels */
export function drawGlyph(glyph, [x, y]) {
  const { symbol, color, edge = INK, edgeWidth = 0.8, size = 11, angle = 0, opacity = 1 } = glyph;
  if (symbol === "line") {
    return svg("path", { d: `M${x - 9},${y}h18`, ...stroke(color, 2.2, glyph.dash) });
  }
  return svg("path", {
    d: OUTLINES[symbol],
    transform: `translate(${x} ${y}) rotate(${(-angle * 180) / Math.PI || 0}) scale(${size / 2})`,
    fill: color,
    stroke: edge,
    "stroke-width": (2 * edgeWidth) / size,
    opacity,
  });
}

/** @param {Key} key */
export function legendEntry(key) {
  const picture = svg("svg", { width: 18, height: 16 }, drawGlyph({ ...key, size: 11 }, [9, 8]));
  return h("li", {}, picture, key.name);
}
