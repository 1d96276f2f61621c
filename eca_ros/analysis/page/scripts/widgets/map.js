// A plane with a scale bar. It is plain SVG, as it must be redrawn for every frame.

import { MUTED, WHITE } from "#page/widgets/colours.js";
import { button, disable, h, svg } from "#page/widgets/elements.js";
import { Figure } from "#page/widgets/figure.js";
import { stroke } from "#page/widgets/glyphs.js";
import { clamp } from "#page/widgets/numbers.js";
import { Pen } from "#page/widgets/pen.js";
import { figures } from "#page/widgets/text.js";

const MOST_ZOOM = 64;

/**
 * @typedef {object} Drawing
 * @property {Span[]} bounds What is shown in x and y before any zoom.
 * @property {Point} focus What stays in view when zoomed in.
 * @property {(length: number) => string} unit Names a length on the scale bar.
 * @property {unknown[]} [basis] `ground` is redrawn only when one of these changes.
 * @property {(pen: Pen) => void} [ground]
 * @property {(pen: Pen) => void} [draw]
 */

/** @param {number} length */
export const metres = (length) => `${figures(length)} m`;
/** @param {number} length */
export const placeWidths = (length) => `${figures(length)} ${length === 1 ? "place" : "places"}`;

export class MapFigure extends Figure {
  zoom = 1;
  #size = [0, 0];
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {{ basis: unknown[], pen: Pen } | undefined} */
  #ground;
  #canvas = svg("svg", { role: "img" }, svg("g"), svg("g"), svg("g"));
  #out = button("−", () => this.zoomTo(this.zoom / 2), "Zoom out");
  #in = button("+", () => this.zoomTo(this.zoom * 2), "Zoom in");

  /** @param {Element} parent @param {string} title @param {string} caption @param {number} height */
  constructor(parent, title, caption, height) {
    super(parent, title, caption, height);
    this.card.classList.add("map");
    this.#canvas.setAttribute("aria-label", title);
    this.plot.append(this.#canvas, h("div.tools.zoom", {}, this.#in, this.#out));
    this.zoomTo(1);
    new ResizeObserver(() => {
      this.#measure();
      if (this.#drawing) this.draw(this.#drawing);
    }).observe(this.plot);
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    this.zoom = clamp(zoom, 1, MOST_ZOOM);
    disable(this.#out, this.zoom === 1 ? "The whole map is shown" : "");
    disable(this.#in, this.zoom === MOST_ZOOM ? "This is the closest view" : "");
    if (this.#drawing) this.draw(this.#drawing);
  }

  /** @param {Drawing} drawing */
  draw(drawing) {
    this.#drawing = drawing;
    if (!this.#size[0]) this.#measure();
    const { bounds, focus, unit, basis = [], ground, draw } = drawing;
    const size = [this.#size[0], this.#size[1] - 18];
    const scale = this.zoom * Math.min(...bounds.map(([low, high], i) => size[i] / (high - low)));
    if (!(scale > 0 && scale < Infinity)) return;
    const centre = bounds.map(([low, high], i) => {
      const half = Math.min(size[i] / scale, high - low) / 2;
      return clamp(focus[i] || 0, low + half, high - half);
    });
    const now = [...basis, ...centre, scale, ...size];
    if (!this.#ground || now.some((each, i) => each !== this.#ground?.basis[i])) {
      this.#ground = { basis: now, pen: new Pen(centre, scale, size) };
      ground?.(this.#ground.pen);
      this.#canvas.children[0].replaceWith(this.#ground.pen.layer);
      this.#canvas.children[2].replaceWith(scaleBar(scale, size, unit));
    }
    const pen = new Pen(centre, scale, size);
    draw?.(pen);
    this.#canvas.children[1].replaceWith(pen.layer);
    this.setKeys([...this.#ground.pen.keys, ...pen.keys]);
  }

  /** The point of the plane under a pointer. @param {{ clientX: number, clientY: number }} pointer */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.plot.getBoundingClientRect();
    return this.#ground?.pen.fromPixels([clientX - left, clientY - top]);
  }

  async picture() {
    return /** @type {Element} */ (this.#canvas.cloneNode(true));
  }

  #measure() {
    this.#size = [this.plot.clientWidth, this.plot.clientHeight];
    this.#canvas.setAttribute("width", String(this.#size[0]));
    this.#canvas.setAttribute("height", String(this.#size[1]));
  }
}

/** A bar of a round length. @param {number} scale @param {number[]} size @param {Drawing["unit"]} unit */
function scaleBar(scale, [width, height], unit) {
  const most = width / 4 / scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * ([5, 2].find((n) => n * power <= most) ?? 1);
  return svg(
    "g",
    { class: "scale" },
    svg("rect", { y: height, width, height: 18, fill: WHITE }),
    svg("path", { d: `M1,${height + 7}v5h${length * scale}v-5`, ...stroke(MUTED, 1) }),
    svg(
      "text",
      { x: length * scale + 6, y: height + 14, fill: MUTED, "font-size": 11 },
      unit(length),
    ),
  );
}
