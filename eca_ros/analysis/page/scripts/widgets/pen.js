// Draws shapes of a plane as SVG, and gathers the legend of what it drew.

import { svg } from "#page/widgets/elements.js";
import { drawGlyph, stroke } from "#page/widgets/glyphs.js";

export class Pen {
  /** @param {Point} centre @param {number} scale pixels a unit @param {number[]} size in pixels */
  constructor(centre, scale, size) {
    this.centre = centre;
    this.scale = scale;
    this.size = size;
    this.layer = svg("g");
    /** @type {Key[]} */
    this.keys = [];
  }

  /** @param {Point} point */
  toPixels([x, y]) {
    const { centre, scale, size } = this;
    const pixels = [size[0] / 2 + (x - centre[0]) * scale, size[1] / 2 - (y - centre[1]) * scale];
    return pixels.map((n) => Math.round(n * 10) / 10);
  }

  /** @param {Point} pixels */
  fromPixels([across, down]) {
    const { centre, scale, size } = this;
    return [centre[0] + (across - size[0] / 2) / scale, centre[1] - (down - size[1] / 2) / scale];
  }

  /** @param {Point[][]} shapes @param {string} name @param {string} color */
  areas(shapes, name, color, edge = "none") {
    if (this.#path(shapes, "Z", { fill: color, stroke: edge }))
      this.keys.push({ name, symbol: "square", color, edge });
  }

  /** A nameless line is left out of the legend. @param {Point[][]} lines @param {string} name @param {string} color */
  lines(lines, name, color, width = 2, dash = "solid") {
    if (this.#path(lines, "", stroke(color, width, dash)) && name)
      this.keys.push({ name, symbol: "line", color, dash });
  }

  /** @param {Point[]} points @param {string} name @param {string} color @param {number} size */
  dots(points, name, color, size) {
    const style = { ...stroke(color, size), "stroke-linecap": "round" };
    if (
      this.#path(
        points.map((point) => [point]),
        "h0",
        style,
      )
    )
      this.keys.push({ name, symbol: "circle", color, edgeWidth: 0 });
  }

  /** @param {Point} point @param {string} name @param {Glyph} glyph @param {string} hint */
  mark(point, name, glyph, hint = name) {
    if (!Number.isFinite(point[0] + point[1])) return;
    const element = this.layer.appendChild(drawGlyph(glyph, this.toPixels(point)));
    element.append(svg("title", {}, hint));
    const { symbol, color, edge, edgeWidth } = glyph;
    if (name) this.keys.push({ name, symbol, color, edge, edgeWidth });
  }

  /** @param {Point[][]} parts @param {string} ending @param {object} style */
  #path(parts, ending, style) {
    const d = parts
      .filter((part) => part.length && part.every(([x, y]) => Number.isFinite(x + y)))
      .map((part) => `M${part.map((point) => this.toPixels(point)).join(" ")}${ending}`)
      .join("");
    if (d) this.layer.append(svg("path", { d, ...style }));
    return Boolean(d);
  }
}
