// What a person can do to the world: paint it, carry the body, change values, steer, and save.

import { command } from "#lab/link.js";
import { cellColour } from "#page/run/scene.js";
import { button, disable, h, setText } from "#page/widgets/elements.js";
import { range } from "#page/widgets/numbers.js";
import { spoken, titled } from "#page/widgets/text.js";

const CARRY = "carry";
/** Pixels between the points of a stroke that are painted. */
const STROKE = 10;

export class Tools {
  /** The character that a click on the map paints, or CARRY, or nothing. */
  #brush = "";
  #steering = false;
  #wasPlaying = false;
  #built = "";
  /** @type {Map<string, HTMLInputElement>} */
  #inputs = new Map();
  /** @type {string[]} */
  #actions = [];
  #fault = h("p.note", { hidden: true });

  /** @param {Element} parent @param {import("#lab/pace.js").Pace} pace */
  constructor(parent, pace) {
    this.pace = pace;
    this.element = parent.appendChild(h("div.card.toolbox", { hidden: true }));
    parent.append(this.#fault);
    for (const n of range(0, 9)) {
      pace.transport.shortcuts.set(
        String(n + 1),
        () => this.#steering && this.#act(this.#actions[n]),
      );
    }
  }

  /** @param {Json} state */
  show(state) {
    if (state.robot) return;
    const { brushes, carry, values, actions, map, saveable } = state;
    const offered = JSON.stringify([
      brushes,
      carry,
      values.map(/** @param {Json[]} pair */ ([label]) => label),
      actions,
    ]);
    if (offered !== this.#built) {
      this.#built = offered;
      this.#actions = actions;
      this.element.hidden = false;
      this.element.replaceChildren(
        ...this.#brushes(brushes, carry),
        ...this.#controls(actions),
        this.#files(map, saveable),
        ...this.#values(values),
      );
    }
    for (const [label, value] of values) {
      const input = this.#inputs.get(label);
      if (input && input !== document.activeElement && input.valueAsNumber !== value)
        input.valueAsNumber = value;
    }
    if (state.playing && !this.#wasPlaying && this.#steering) this.#steer(false);
    this.#wasPlaying = state.playing;
    const fault = state.fault ? `Paused: ${state.fault}.` : state.over ? "The game is over." : "";
    setText(this.#fault, fault);
    this.#fault.hidden = !fault;
  }

  /** Let the brushes work on a map. @param {import("#page/widgets/map.js").MapFigure} figure */
  attach(figure) {
    /** @type {PointerEvent | undefined} */
    let last;
    /** @param {{ clientX: number, clientY: number }} pointer */
    const apply = (pointer) => {
      const [x, y] = figure.pointAt(pointer) ?? [];
      this.pace.catchUp();
      if (this.#brush === CARRY) command("carry", { x, y });
      else command("paint", { x, y, brush: this.#brush });
    };
    figure.plot.addEventListener("pointerdown", (event) => {
      const onButton = /** @type {Element} */ (event.target).closest("button");
      if (!this.#brush || event.button || onButton) return;
      figure.plot.setPointerCapture(event.pointerId);
      last = this.#brush === CARRY ? undefined : event;
      apply(event);
    });
    figure.plot.addEventListener("pointermove", (event) => {
      if (!last || !event.buttons) return;
      const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      const count = Math.floor(Math.hypot(across, down) / STROKE);
      for (const n of range(1, count + 1)) {
        apply({
          clientX: last.clientX + (across * n) / count,
          clientY: last.clientY + (down * n) / count,
        });
      }
      if (count) last = event;
    });
    figure.plot.addEventListener("lostpointercapture", () => {
      last = undefined;
    });
  }

  /** @param {[string, string][]} brushes @param {boolean} carry */
  #brushes(brushes, carry) {
    const all = carry ? [...brushes, [CARRY, "carry the body"]] : brushes;
    const buttons = all.map(([brush, name]) => {
      const hint =
        brush === CARRY ? "Then click where it should be" : "Then click or drag on the Body map";
      const choice = button(titled(name), () => choose(this.#brush === brush ? "" : brush), hint);
      if (brush !== CARRY)
        choice.prepend(h("span.swatch", { style: `background: ${cellColour(brush)}` }));
      return choice;
    });
    /** @param {string} brush */
    const choose = (brush) => {
      this.#brush = brush;
      document.body.classList.toggle("painting", Boolean(brush));
      for (const [i, each] of buttons.entries()) each.ariaPressed = String(all[i][0] === brush);
    };
    choose(this.#brush);
    return all.length ? [group("Edit", buttons)] : [];
  }

  /** @param {string[]} actions */
  #controls(actions) {
    const take = button(
      "Take the controls",
      () => {
        this.pace.catchUp();
        const taken = !this.#steering;
        command(taken ? "pause" : "play").then(() => this.#steer(taken));
      },
      "You choose each action, and the agent learns from what comes of it",
    );
    take.classList.add("take");
    const buttons = actions.map((action, i) =>
      button(`${i < 9 ? `${i + 1} ` : ""}${spoken(action)}`, () => this.#act(action)),
    );
    const pad = group("Act", buttons);
    pad.classList.add("pad");
    pad.hidden = true;
    this.#steering = false;
    return actions.length ? [take, pad] : [];
  }

  /** @param {boolean} steering */
  #steer(steering) {
    this.#steering = steering;
    const [take, pad] = [".take", ".pad"].map(
      (name) => /** @type {HTMLElement} */ (this.element.querySelector(name)),
    );
    take.textContent = steering ? "Hand them back" : "Take the controls";
    pad.hidden = !steering;
  }

  /** @param {string | undefined} action */
  #act(action) {
    this.pace.catchUp();
    if (action) command("act", { action });
  }

  /** @param {[string, number][]} values */
  #values(values) {
    const fields = values.map(([label]) => {
      const input = h("input", { type: "number", step: "any" });
      input.onchange = () => {
        this.pace.catchUp();
        command("value", { label, value: input.value });
      };
      this.#inputs.set(label, input);
      return h("label", {}, label, input);
    });
    const open = this.element.querySelector("details")?.open;
    return values.length
      ? [h("details", { open }, h("summary", {}, "Values"), h("div.fields", {}, fields))]
      : [];
  }

  /** @param {boolean} map @param {boolean[]} saveable */
  #files(map, saveable) {
    /** @type {(name: string, href: string, hint: string) => HTMLButtonElement} */
    const file = (name, href, hint) =>
      button(name, () => h("a", { href, download: "" }).click(), hint);
    const agents = saveable.map((can, side) => {
      const save = file(
        side ? "Second agent" : "Agent",
        `save/agent?side=${side}`,
        "As it is now, for --load",
      );
      disable(save, can ? "" : "This agent does not define how it is saved");
      return save;
    });
    const bag = file(
      "Bag",
      "save/bag",
      "Every step and edit so far, for eca analyze and eca replay",
    );
    return group("Save", [
      ...(map ? [file("Map", "save/map", "As a text map")] : []),
      ...agents,
      bag,
    ]);
  }
}

/** @param {string} name @param {HTMLElement[]} buttons */
export const group = (name, buttons) =>
  h("div.group", { role: "group", ariaLabel: name }, h("span.muted", {}, name), buttons);
