// Figures with axes, which Plotly draws.

import { BLUE, FAINT, GREY, INK, MUTED, WHITE } from "#page/widgets/colours.js";
import { breathe, guarded } from "#page/widgets/elements.js";
import { FONT_FAMILY } from "#page/widgets/export.js";
import { Figure } from "#page/widgets/figure.js";
import { wrap } from "#page/widgets/text.js";

const FONT = { family: FONT_FAMILY, size: 12, color: INK };

export class Chart extends Figure {
  /** First draws take turns: the page answers between them, and each knows its width by then. */
  static turn = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #turn;

  /** @param {Json[]} traces @param {Json} layout @param {Key[]} keys */
  async draw(traces, layout, keys = []) {
    if (!this.#turn) {
      Chart.turn = Chart.turn.then(breathe);
      this.#turn = Chart.turn;
    }
    await this.#turn;
    const style = {
      font: FONT,
      margin: { l: 44, r: 12, t: 10, b: 36 },
      showlegend: false,
      hoverlabel: { bgcolor: WHITE, bordercolor: GREY, font: FONT, align: "left" },
      hovermode: "closest",
      // A finger on a chart scrolls the page.
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    };
    const config = { displayModeBar: false, responsive: true, showTips: false };
    if (!this.plot.isConnected) return;
    this.setKeys(keys);
    await guarded(this.card, "This figure", () =>
      Plotly.react(this.plot, traces, { ...style, ...layout }, config),
    );
  }

  /** Hear one of Plotly's events, once drawn. @param {string} name @param {(event: Json) => void} listener */
  on(name, listener) {
    /** @type {Json} */ (this.plot).on?.(name, listener);
  }

  async picture() {
    const size = { width: this.plot.clientWidth, height: this.plot.clientHeight };
    const text = await Plotly.toImage(this.plot, { format: "svg", imageDataOnly: true, ...size });
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  }
}

/** Plotly reads a subset of HTML in its text, links included. @param {unknown} text */
export const plain = (text) =>
  String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** A label on lines of at most `most` letters. @param {string} text @param {number} most */
export const wrapped = (text, most) => wrap(text, most).map(plain).join("<br>");

/** @param {string} title */
export function axis(title, options = {}) {
  const style = { gridcolor: FAINT, linecolor: GREY, zerolinecolor: GREY, automargin: true };
  const text = wrapped(title, 30);
  return { ...style, title: { text, standoff: 8, font: { size: 12, color: MUTED } }, ...options };
}

/** An axis with a named lane at each of 0, −1, −2... @param {string[]} names */
export const lanesAxis = (names, letters = 24) => ({
  tickvals: names.map((_, lane) => -lane),
  ticktext: names.map((name) => wrapped(name, letters)),
  range: [0.5 - names.length, 0.5],
  zeroline: false,
});

/** @param {Json[]} x @param {Json[]} y @param {string} color */
export function line(x, y, color, { width = 2, dash = "solid", ...options } = {}) {
  return { x, y, mode: "lines", line: { color, width, dash }, hoverinfo: "skip", ...options };
}

/** @param {(Partial<Glyph> & { x: number, y: number, text?: string })[]} points */
export function markers(points, options = {}) {
  /** @type {(key: keyof (typeof points)[0], otherwise?: Json) => Json[]} */
  const each = (key, otherwise) => points.map((point) => point[key] ?? otherwise);
  const marker = {
    symbol: each("symbol", "circle"),
    color: each("color", BLUE),
    size: each("size", 9),
    opacity: each("opacity", 1),
    line: { color: each("edge", INK), width: each("edgeWidth", 0.8) },
  };
  const hover = { hovertext: each("text", ""), hoverinfo: "text" };
  return { x: each("x"), y: each("y"), mode: "markers", marker, ...hover, ...options };
}

/** One trace of filled polygons. @param {Point[][]} shapes @param {string} fillcolor */
export function polygons(shapes, fillcolor, edge = fillcolor) {
  const points = shapes.flatMap((shape) => [...shape, shape[0], [null, null]]);
  const [x, y] = [0, 1].map((i) => points.map((point) => point[i]));
  return { ...line(x, y, edge, { width: 0.8 }), fill: "toself", fillcolor };
}

/**
 * Many boxes as one shape of the layout, which draws far faster than as many polygons.
 * @param {Point[][]} boxes @param {string} fillcolor
 */
export function patch(boxes, fillcolor) {
  const path = boxes.map(
    ([[left, low], , [right, high]]) => `M${left},${low}H${right}V${high}H${left}Z`,
  );
  return { type: "path", path: path.join(""), fillcolor, line: { width: 0 }, layer: "between" };
}
