// The panels of one run, in their rows. A report and the lab both show a run through this.

import { curvesPanel } from "#page/run/curves.js";
import { bodyPanel, pathPanel } from "#page/run/floor.js";
import { knowledgePanel } from "#page/run/knowledge.js";
import { placesPanel, spatialMemoryPanel } from "#page/run/places.js";
import { streamPanel } from "#page/run/streams.js";
import { tapesPanel } from "#page/run/tapes.js";
import { whyPanel } from "#page/run/why.js";
import { guarded, h } from "#page/widgets/elements.js";
import { groupBy } from "#page/widgets/numbers.js";

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {string} row
 * @property {"step" | "stretch" | "run"} shows The present step, the steps around it, or all.
 * @property {(run: Run) => unknown} suits
 * @property {PanelMaker} make
 */

/** @type {Part[]} */
const PARTS = [
  {
    name: "The stream",
    row: "stream",
    shows: "stretch",
    suits: (run) => run.stream,
    make: streamPanel,
  },
  { name: "The body", row: "moment", shows: "step", suits: (run) => run.hasPoses, make: bodyPanel },
  {
    name: "The places",
    row: "moment",
    shows: "step",
    suits: (run) => run.placeMaps.length,
    make: placesPanel,
  },
  { name: "The reasons", row: "moment", shows: "step", suits: () => true, make: whyPanel },
  {
    name: "The trace",
    row: "trace",
    shows: "stretch",
    suits: (run) => !run.stream,
    make: tapesPanel,
  },
  {
    name: "Spatial memory",
    row: "trace",
    shows: "step",
    suits: (run) => run.facts.hasPlaces,
    make: spatialMemoryPanel,
  },
  {
    name: "The path",
    row: "curves",
    shows: "stretch",
    suits: (run) => run.hasPoses && !run.facts.live,
    make: pathPanel,
  },
  { name: "The curves", row: "curves", shows: "run", suits: () => true, make: curvesPanel },
  {
    name: "The knowledge",
    row: "knowledge",
    shows: "run",
    suits: () => true,
    make: knowledgePanel,
  },
];

export class Board {
  /** Each is made when a run first suits it. @type {Map<string, Panel>} */
  panels = new Map();
  /** Where each panel stands. @type {Map<string, HTMLElement>} */
  slots = new Map();

  /** @param {Element} parent @param {(step: number) => void} go */
  constructor(parent, go) {
    this.go = go;
    for (const [row, parts] of groupBy(PARTS, (part) => part.row)) {
      const element = parent.appendChild(h(`div.panels.${row}`));
      for (const { name } of parts) this.slots.set(name, element.appendChild(h("div.slot")));
    }
  }

  /**
   * @param {Run} run @param {number} row @param {Part["shows"][]} kinds
   * @param {(slot: HTMLElement) => boolean} wanted Says whether a panel is worth drawing again.
   */
  async show(run, row, kinds, wanted = () => true) {
    for (const { name, shows, suits, make } of PARTS) {
      const slot = /** @type {HTMLElement} */ (this.slots.get(name));
      if (!kinds.includes(shows) || !(this.panels.has(name) ? wanted(slot) : suits(run))) continue;
      await guarded(slot, name, () => {
        const panel = this.panels.get(name) ?? make(slot, this.go);
        this.panels.set(name, panel);
        return panel(run, row);
      });
    }
  }
}
