// One agent's column: its scores, and the report's panels.

import { Board } from "#page/run/board.js";
import { listedReasons } from "#page/run/reasons.js";
import { Run } from "#page/run/run.js";
import { scoreTiles } from "#page/run/scores.js";
import { runTitle } from "#page/run/view.js";
import { h, heading, setText } from "#page/widgets/elements.js";
import { figures } from "#page/widgets/text.js";

/**
 * @typedef {import("#lab/pace.js").Pace} Pace
 * @typedef {import("#lab/tools.js").Tools} Tools
 */

export class Side {
  #heading = h("div");
  #events = h("p.caption.events");
  #headed = "";
  /** @type {Element | undefined} */
  #floor;

  /** @param {Element} parent @param {Pace} pace @param {Tools} tools @param {number} index */
  constructor(parent, pace, tools, index) {
    this.pace = pace;
    this.tools = tools;
    this.element = parent.appendChild(h("div.side", { id: `side-${index}` }, this.#heading));
    this.board = new Board(this.element, (step) => pace.goToStep(step));
  }

  /** @param {Json} data What `frames.moment` gives. */
  async showMoment(data) {
    if (!data) return;
    const run = liveRun(data);
    const { summary, events } = run.facts;
    const parts = [summary.agent ?? "An unknown agent", scoreTiles(summary)];
    if (JSON.stringify(parts) !== this.#headed) {
      this.#headed = JSON.stringify(parts);
      this.#heading.replaceChildren(heading(parts[0], [`seed ${summary.seed}`], parts[1]));
      this.element.dataset.subject = runTitle(summary);
    }
    await this.board.show(run, run.length - 1, ["step"], inSight);
    const [step, event] = events.at(-1) ?? [];
    setText(this.#events, event ? `After step ${figures(step)}, ${event}.` : "");
    const figure = /** @type {Json} */ (this.board.panels.get("The body"))?.figure;
    if (figure && !this.#floor) {
      this.#floor = figure.card;
      figure.card.append(this.#events);
      this.tools.attach(figure);
    }
  }

  /** @param {Json} data What `frames.stretch` gives. */
  async showStretch(data) {
    if (!data) return;
    const run = liveRun(data);
    await this.board.show(run, run.rowAt(this.pace.step ?? Infinity), ["stretch", "run"], inSight);
  }
}

/** JSON has null for a number that is not known. @param {Json} data */
function liveRun({ facts, columns, reasons, stream }) {
  /** @param {(number | null)[]} numbers */
  const restored = (numbers) => numbers.map((number) => number ?? NaN);
  const pairs = Object.entries(columns).map(([name, column]) => [name, restored(column)]);
  const start = restored(facts.start);
  return new Run({ ...facts, start }, Object.fromEntries(pairs), listedReasons(reasons), stream);
}

/** Whether a panel's row is in the window. @param {HTMLElement} slot */
function inSight(slot) {
  const row = /** @type {HTMLElement} */ (slot.parentElement);
  if (!row.querySelector(".card")) return true;
  if (!watched.has(row)) observer.observe(row);
  return watched.get(row) ?? true;
}

/** @type {WeakMap<Element, boolean>} */
const watched = new WeakMap();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) watched.set(target, isIntersecting);
  dispatchEvent(new Event("sight"));
});
