// The bar that plays, pauses and steps, and its keys. What it drives is a recording or the lab.

import { button, disable, h, setText } from "#page/widgets/elements.js";
import { figures, titled } from "#page/widgets/text.js";

/** @type {Record<string, number>} */
const MOVES = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -100,
  PageDown: 100,
  Home: -Infinity,
  End: Infinity,
};

/**
 * @typedef {object} Driven
 * @property {() => void} toggle
 * @property {(rows: number) => void} move
 * @property {(row: number) => void} go
 * @property {(step: number) => void} goToStep
 * @property {(rate: number) => void} setRate
 */

export class Transport {
  /**
   * @param {Element} parent @param {Driven} driven @param {string} unit
   * @param {number[]} rates in units a second; 0 is full speed @param {AbortSignal} [signal]
   */
  constructor(parent, driven, unit, rates, signal) {
    this.driven = driven;
    /** What the first button says while it is stopped, and while it plays. */
    this.labels = ["Play", "Pause"];
    /** What other keys do. @type {Map<string, () => void>} */
    this.shortcuts = new Map();
    this.play = h("button.play", { onclick: () => driven.toggle(), title: "Space" }, "Play");
    this.back = button("‹", () => driven.move(-1), `Previous ${unit} (←)`);
    this.forth = button("›", () => driven.move(1), `Next ${unit} (→)`);
    this.slider = h("input", { type: "range", id: "slider", min: 0, ariaLabel: titled(unit) });
    this.slider.oninput = () => driven.go(this.slider.valueAsNumber);
    this.number = h("input", { type: "number", id: "step", ariaLabel: `${titled(unit)} number` });
    this.number.onchange = () => this.number.value && driven.goToStep(this.number.valueAsNumber);
    this.total = h("span.total");
    const speeds = rates.map((value) =>
      h("option", { value }, value ? `${value}/s` : "Full speed"),
    );
    this.speed = h("select", { ariaLabel: "Speed", title: `${titled(unit)}s a second` }, speeds);
    this.speed.onchange = () => driven.setRate(Number(this.speed.value));
    const position = h("label", {}, `${titled(unit)} `, this.number, this.total);
    const controls = [this.play, this.back, this.forth, this.slider, position, this.speed];
    this.element = parent.appendChild(h("div.card.player", {}, controls));
    addEventListener("keydown", (event) => this.#press(event), { signal });
    keepKeysWorking(signal);
  }

  /** @param {{ row: number, lastRow: number, step: number, lastStep: number, playing: boolean, rate: number }} state */
  show({ row, lastRow, step, lastStep, playing, rate }) {
    this.slider.max = String(lastRow);
    if (!this.slider.matches(":active")) this.slider.valueAsNumber = row;
    if (this.number !== document.activeElement) this.number.valueAsNumber = step;
    if (this.speed !== document.activeElement) this.speed.value = String(rate);
    this.total.textContent = ` of ${figures(lastStep)}`;
    setText(this.play, this.labels[Number(playing)]);
    disable(this.back, row ? "" : "This is the first");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key } = event;
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("select, [type=number]")) {
      if (key === "Enter" || key === "Escape") /** @type {HTMLElement} */ (target).blur();
      return;
    }
    // The keys that scroll a page move the slider only while the bar has the focus.
    const mine = key.startsWith("Arrow") || this.element.contains(target);
    const shortcut = this.shortcuts.get(key.toLowerCase());
    if (key in MOVES && mine) this.driven.move(MOVES[key] * (event.shiftKey ? 10 : 1));
    else if (key === " " && !target.matches("button, summary")) this.driven.toggle();
    else if (shortcut) shortcut();
    else return;
    event.preventDefault();
  }
}

/**
 * A control that was used with a pointer gives the focus back, or it would take the next keys.
 * @param {AbortSignal} [signal]
 */
function keepKeysWorking(signal) {
  let pointing = false;
  for (const type of ["pointerdown", "keydown"]) {
    const remember = () => {
      pointing = type === "pointerdown";
    };
    addEventListener(type, remember, { signal, capture: true });
  }
  for (const [type, controls] of [
    ["click", "button, summary"],
    ["change", "select, [type=number]"],
  ]) {
    /** @param {Event} event */
    const release = ({ target }) => {
      if (pointing && target instanceof HTMLElement && target.matches(controls)) target.blur();
    };
    addEventListener(type, release, { signal, capture: true });
  }
}
