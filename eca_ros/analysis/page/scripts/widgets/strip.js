// A chart over a long x axis, with a cursor on the present row.

import { Chart } from "#page/widgets/chart.js";
import { button, disable, h } from "#page/widgets/elements.js";
import { clamp } from "#page/widgets/numbers.js";

const NARROWEST = 8;
const SWIPE = 24;

/**
 * @typedef {object} Track What a strip shows.
 * @property {Span} whole
 * @property {number} firstView How much of it is in view at first, on a wide screen.
 * @property {(row: number) => Span} locate
 * @property {(x: number) => number} rowAt
 * @property {(from: number, to: number, width: number) => Json} render Gives `traces`, `keys`
 *   and a `layout` with its margin and, if it changes, its height.
 */

export class Strip extends Chart {
  /** @type {Track | undefined} */
  #track;
  #row = 0;
  #view = [0, 0];
  /** The width of view that was asked for, which a track that grows may reach later. */
  #wanted = 0;
  #margin = { l: 0, r: 0, t: 0, b: 0 };
  #cursor = h("div.cursor");
  #ends = ["From", "To"].map((ariaLabel) => h("input", { type: "number", step: "any", ariaLabel }));
  #out = button("−", () => this.#zoom(2), "Zoom out");
  #in = button("+", () => this.#zoom(0.5), "Zoom in");
  #all = button("All", () => this.#show(-Infinity, Infinity), "Show all of it");

  /**
   * @param {Element} parent @param {string} title @param {string} caption @param {number} height
   * @param {(row: number) => void} go Called with a row that is clicked.
   */
  constructor(parent, title, caption, height, go) {
    super(parent, title, caption, height);
    this.go = go;
    const [from, to] = this.#ends;
    for (const end of this.#ends) end.onchange = () => this.#type(end === from);
    this.tools.prepend(from, "to", to, this.#out, this.#in, this.#all);
  }

  /** Bring a row into view, and mark it. @param {Track} track @param {number} row */
  async reveal(track, row) {
    const changed = track !== this.#track;
    [this.#track, this.#row] = [track, row];
    this.#wanted ||= track.firstView * clamp(this.plot.clientWidth / 1250, 0.2, 1);
    const [[from, to], [left, right]] = [track.locate(row), this.#view];
    const lost = from < left || to > right;
    const start = lost ? from - this.#wanted * 0.2 : left;
    if (lost || changed) await this.#show(start, start + this.#wanted);
    this.#placeCursor();
  }

  /** The cursor stays where it is on the screen; if it is out of view, the middle does. @param {number} factor */
  #zoom(factor) {
    const [[left, right], [cursor]] = [this.#view, this.#track?.locate(this.#row) ?? [NaN]];
    const fixed = cursor >= left && cursor <= right ? cursor : (left + right) / 2;
    this.#show(fixed - (fixed - left) * factor, fixed + (right - fixed) * factor);
  }

  /** An end that is typed past the other takes the view along. @param {boolean} typedFrom */
  #type(typedFrom) {
    const [from, to] = this.#ends.map(({ valueAsNumber }, i) =>
      Number.isFinite(valueAsNumber) ? valueAsNumber : this.#view[i],
    );
    if (from < to) this.#show(from, to);
    else if (typedFrom) this.#show(from, from + this.#wanted);
    else this.#show(to - this.#wanted, to);
  }

  /** @param {number} from @param {number} to */
  async #show(from, to) {
    if (!this.#track) return;
    const [first, last] = this.#track.whole;
    this.#wanted = clamp(to - from, NARROWEST, Number.MAX_SAFE_INTEGER);
    const width = Math.min(this.#wanted, last - first);
    const left = clamp(from, first, last - width);
    const view = [left, left + width];
    this.#view = view;
    const { traces, layout, keys } = await this.#track.render(
      left,
      left + width,
      this.plot.clientWidth,
    );
    if (view !== this.#view) return;
    this.#margin = layout.margin;
    if (layout.height) this.plot.style.height = `${layout.height}px`;
    const fixed = { range: [...view], automargin: false, tickformat: ",~f", zeroline: false };
    const sized = { margin: { ...layout.margin, autoexpand: false }, height: undefined };
    await this.draw(traces, { ...layout, ...sized, xaxis: { ...layout.xaxis, ...fixed } }, keys);
    if (!this.#cursor.isConnected) this.#listen();
    this.#placeCursor();
    this.#ends.forEach((end, i) => {
      if (end !== document.activeElement) end.valueAsNumber = [Math.ceil, Math.floor][i](view[i]);
    });
    for (const control of [this.#out, this.#all])
      disable(control, width === last - first ? "All of it is shown" : "");
    disable(this.#in, width <= NARROWEST ? "This is the closest view" : "");
  }

  #listen() {
    this.plot.append(this.#cursor);
    this.on("plotly_relayout", (change) => {
      if ("xaxis.range[0]" in change)
        this.#show(change["xaxis.range[0]"], change["xaxis.range[1]"]);
      else if (change.autosize) this.#show(this.#view[0], this.#view[0] + this.#wanted);
    });
    // Its second click is still to come, and belongs to the present view.
    this.on("plotly_doubleclick", () => setTimeout(() => this.#show(-Infinity, Infinity)));
    this.plot.addEventListener("click", ({ clientX }) => {
      const share =
        (clientX - this.plot.getBoundingClientRect().left - this.#margin.l) / this.#width;
      const [from, to] = this.#view;
      if (this.#track && share >= 0 && share <= 1)
        this.go(this.#track.rowAt(from + share * (to - from)));
    });
    let touched = 0;
    this.plot.addEventListener("pointerdown", ({ clientX }) => {
      touched = clientX;
    });
    this.plot.addEventListener("pointerup", ({ clientX, pointerType }) => {
      const [from, to] = this.#view;
      const shift = ((touched - clientX) / this.#width) * (to - from);
      if (pointerType === "touch" && Math.abs(touched - clientX) > SWIPE)
        this.#show(from + shift, to + shift);
    });
  }

  get #width() {
    return this.plot.clientWidth - this.#margin.l - this.#margin.r;
  }

  #placeCursor() {
    if (!this.#track) return;
    const [{ l, t, b }, [from, to], width] = [this.#margin, this.#view, this.#width];
    const [left, right] = this.#track
      .locate(this.#row)
      .map((x) => l + ((x - from) / (to - from)) * width);
    this.#cursor.hidden = right < l || left > l + width;
    const [start, end] = [Math.max(left, l), Math.min(right, l + width)];
    this.#cursor.style = `left: ${start}px; width: ${end - start}px; top: ${t}px; bottom: ${b}px`;
  }
}

/**
 * A strip that follows a run.
 * @param {Element} parent @param {string} title @param {string} caption @param {number} height
 * @param {(step: number) => void} go @param {(run: Run) => Track} trackOf @returns {Panel}
 */
export function stripPanel(parent, title, caption, height, go, trackOf) {
  /** @type {{ run: Run, track: Track } | undefined} */
  let shown;
  const strip = new Strip(
    parent,
    title,
    caption,
    height,
    (row) => shown && go(shown.run.step(row)),
  );
  return (run, row) => {
    if (shown?.run !== run) shown = { run, track: trackOf(run) };
    return strip.reveal(shown.track, row);
  };
}
