// Plays a recording: it keeps the present row, and has each view draw it.

import { breathe, button, disable } from "#page/widgets/elements.js";
import { clamp, range } from "#page/widgets/numbers.js";
import { Transport } from "#page/widgets/transport.js";

/**
 * @typedef {object} Rows
 * @property {number} length
 * @property {(row: number) => number} step
 * @property {(step: number) => number} rowAt
 */

export class Player {
  row = 0;
  #rate = 6;
  #timer = 0;
  #drawing = false;
  /** @type {((row: number) => unknown)[]} */
  #views = [];
  #lastNotable = -1;

  /**
   * @param {Element} parent @param {Rows} rows @param {AbortSignal} signal
   * @param {{ unit: string, notable: string, isNotable: (row: number) => boolean }} options
   *   `notable` is what the last button seeks.
   */
  constructor(parent, rows, signal, { unit, notable, isNotable }) {
    this.rows = rows;
    this.isNotable = isNotable;
    this.notable = notable;
    this.transport = new Transport(parent, this, unit, [2, 6, 20, 100], signal);
    this.element = this.transport.element;
    this.next = button(`Next ${notable}`, () => this.seek(), "N");
    this.#lastNotable = range(0, rows.length).findLast(isNotable) ?? -1;
    if (this.#lastNotable > 0) this.element.append(this.next);
    this.transport.shortcuts.set("n", () => this.seek());
    signal.addEventListener("abort", () => this.stop());
  }

  /** `view` is called with each row that the player comes to. @param {(row: number) => unknown} view */
  follow(view) {
    this.#views.push(view);
  }

  /** @param {number} row */
  async go(row) {
    this.row = clamp(row, 0, this.rows.length - 1);
    this.#showControls();
    if (this.#drawing) return;
    // While views are drawn, later moves only change the row that is drawn next.
    this.#drawing = true;
    for (let shown = -1; shown !== this.row; await breathe()) {
      shown = this.row;
      for (const view of this.#views) await view(shown);
      this.element.dataset.shown = String(this.rows.step(shown));
    }
    this.#drawing = false;
  }

  /** @param {number} rows */
  move(rows) {
    this.go(this.row + rows);
  }

  /** @param {number} step */
  goToStep(step) {
    this.go(this.rows.rowAt(step));
  }

  /** @param {number} rate */
  setRate(rate) {
    this.#rate = rate;
  }

  seek() {
    if (this.row >= this.#lastNotable) return;
    let row = this.row + 1;
    while (!this.isNotable(row)) row++;
    this.go(row);
  }

  toggle() {
    if (this.#timer) return this.stop();
    if (this.row === this.rows.length - 1) this.go(0);
    let [then, owed] = [performance.now(), 0];
    this.#timer = setInterval(() => {
      const now = performance.now();
      [then, owed] = [now, (owed % 1) + (Math.min(now - then, 250) / 1000) * this.#rate];
      if (owed >= 1) this.move(Math.floor(owed));
      if (this.row === this.rows.length - 1) this.stop();
    }, 25);
    this.#showControls();
  }

  stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#showControls();
  }

  #showControls() {
    const { row, rows } = this;
    const lastRow = rows.length - 1;
    const steps = { step: rows.step(row), lastStep: rows.step(lastRow) };
    this.transport.show({ row, lastRow, ...steps, playing: this.#timer > 0, rate: this.#rate });
    disable(this.transport.forth, row < lastRow ? "" : "This is the last");
    disable(this.next, row < this.#lastNotable ? "" : `There is no later ${this.notable}`);
  }
}
