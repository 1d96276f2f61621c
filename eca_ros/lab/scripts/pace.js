// Which step the page shows, and how the agents go on. Going back changes only the view.

import { command } from "#lab/link.js";
import { button, disable, h } from "#page/widgets/elements.js";
import { figures } from "#page/widgets/text.js";
import { Transport } from "#page/widgets/transport.js";

const RATES = [1, 3, 12, 50, 150, 600, 0];
/** Steps a second at which the past is played again, for want of another rate. */
const REVIEW_RATE = 12;
const TICK = 30;

export class Pace {
  /** The step that is shown, or null for the present. @type {number | null} */
  step = null;
  /** Aborts when another step is asked for. */
  moved = new AbortController();
  /** @type {Json} */
  #state = {};
  #span = [1, 1];
  #review = 0;

  /** @param {Element} parent */
  constructor(parent) {
    this.transport = new Transport(parent, this, "step", RATES);
    this.now = button("Now", () => this.#view(null), "Go to the present");
    this.surprise = button(
      "Next surprise",
      () => this.#seek(),
      "Run until an outcome is not the intended one (N)",
    );
    this.transport.element.append(this.surprise, this.now);
    this.transport.shortcuts.set("n", () => this.#seek());
  }

  get moving() {
    return this.#review > 0 || (this.step === null && Boolean(this.#state.playing));
  }

  /** Only a robot's own buttons move a robot: for it, this bar is that of a recording. */
  get #watching() {
    return Boolean(this.#state.robot);
  }

  /** @param {Json} state @param {number} first @param {number} last */
  show(state, first, last) {
    [this.#state, this.#span] = [state, [first, last]];
    const { transport, step } = this;
    const present = step === null;
    // Nobody may take this button for one that pauses the robot.
    if (this.#watching) transport.labels = ["Play the view", "Hold the view"];
    if (state.rate && !RATES.includes(state.rate) && transport.speed.length === RATES.length) {
      transport.speed.prepend(h("option", { value: state.rate }, `${figures(state.rate)}/s`));
    }
    const rows = { row: (step ?? last) - first, lastRow: last - first };
    transport.show({
      ...rows,
      step: step ?? last,
      lastStep: last,
      playing: this.moving,
      rate: state.rate,
    });
    const over = state.over ? "The game is over" : "";
    disable(transport.play, present ? over : "");
    disable(transport.forth, present ? over || (this.#watching ? "This is the present" : "") : "");
    disable(this.now, present ? "This is the present" : "");
    disable(this.surprise, over);
    transport.speed.hidden = this.#watching;
    this.surprise.hidden = this.#watching;
  }

  toggle() {
    if (this.#review) this.#view(this.step);
    else if (this.step !== null) this.#playThePast();
    else if (this.#watching) this.#view(this.#span[1]);
    else command(this.#state.playing ? "pause" : "play");
  }

  /** @param {number} rows */
  move(rows) {
    if (this.step !== null || rows < 0) this.goToStep((this.step ?? this.#span[1]) + rows);
    else if (!this.#watching && rows === 1) command("step");
  }

  /** @param {number} row */
  go(row) {
    this.goToStep(this.#span[0] + row);
  }

  /** @param {number} step */
  goToStep(step) {
    const [first, last] = this.#span;
    if (this.#state.playing && !this.#watching) command("pause");
    this.#view(step >= last ? null : Math.max(Math.round(step), first));
  }

  /** @param {number} rate */
  setRate(rate) {
    command("rate", { rate });
  }

  /** Have the frame drawn again, though nothing changed in the lab. */
  refresh() {
    this.moved.abort();
    this.moved = new AbortController();
  }

  /** Come back to the present, as an edit does. */
  catchUp() {
    if (this.step !== null) this.#view(null);
  }

  #seek() {
    if (this.#watching) return;
    this.catchUp();
    command("play", { until: "surprise" });
  }

  /** @param {number | null} step */
  #view(step, reviewing = false) {
    if (!reviewing) {
      clearInterval(this.#review);
      this.#review = 0;
    }
    this.step = step;
    this.refresh();
  }

  #playThePast() {
    let at = this.step ?? 0;
    this.#review = setInterval(() => {
      at += ((this.#state.rate ?? REVIEW_RATE) || Infinity) * (TICK / 1000);
      if (at >= this.#span[1]) {
        this.#view(null);
        if (!this.#watching) command("play");
      } else if (Math.floor(at) !== this.step) this.#view(Math.floor(at), true);
    }, TICK);
    this.#view(this.step, true);
  }
}
