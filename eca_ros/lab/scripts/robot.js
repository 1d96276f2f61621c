// Running nodes: their scan and their health, and the buttons that pause and stop them.

import { command } from "#lab/link.js";
import { group } from "#lab/tools.js";
import { drawBody } from "#page/run/scene.js";
import { GREY, VERMILION } from "#page/widgets/colours.js";
import { button, card, disable, h, setText } from "#page/widgets/elements.js";
import { findingsTable } from "#page/widgets/findings.js";
import { MapFigure, metres } from "#page/widgets/map.js";
import { boundsOf, extent } from "#page/widgets/numbers.js";

export class RobotPanel {
  #shown = { findings: "", services: "" };
  /** @type {{ scan: MapFigure, health: HTMLElement } | undefined} */
  #parts;
  #waiting = h("p.note");
  #buttons = h("div.card.toolbox");

  /** @param {Element} parent */
  constructor(parent) {
    this.element = parent.appendChild(
      h("div.robot", { hidden: true }, this.#buttons, this.#waiting),
    );
  }

  /** @param {Json} robot What `LabLink.describe` says of the nodes, if the lab watches any. */
  show(robot) {
    if (!robot) return;
    this.element.hidden = false;
    setText(this.#waiting, robot.waiting);
    this.#waiting.hidden = !robot.waiting;
    this.#showButtons(robot.services);
    if (!this.#parts) {
      const row = this.element.appendChild(h("div.row.wide"));
      const scan = new MapFigure(row, "Scan", " ", 220);
      this.#parts = { scan, health: card(row, "Diagnostics").appendChild(h("div")) };
    }
    const { scan, health } = this.#parts;
    scan.card.hidden = !robot.scan;
    if (robot.scan) drawScan(scan, robot.scan);
    if (JSON.stringify(robot.findings) === this.#shown.findings) return;
    this.#shown.findings = JSON.stringify(robot.findings);
    health.replaceChildren(
      robot.findings.length ? findingsTable(robot.findings) : "No node has reported yet.",
    );
  }

  /** @param {Record<string, boolean>} services Whether each is on offer. */
  #showButtons(services) {
    if (JSON.stringify(services) === this.#shown.services) return;
    this.#shown.services = JSON.stringify(services);
    /** @type {(name: string, text: string, hint: string) => HTMLButtonElement} */
    const caller = (name, text, hint) => {
      const control = button(text, () => command(name), hint);
      disable(control, services[name] ? "" : "No node in this namespace offers that");
      return control;
    };
    const stop = caller(
      "stop",
      "Stop the robot",
      "The watchdog's emergency stop, which holds until it is released",
    );
    stop.classList.add("stop");
    this.#buttons.replaceChildren(
      group("Agent", [
        caller("pause", "Pause the agent", "The interaction under way ends first"),
        caller("resume", "Resume", "Let the agent go on"),
        caller("step", "One step", "Enact one interaction, and pause"),
      ]),
      group("Watchdog", [stop, caller("release", "Release", "Let the robot move again")]),
    );
  }
}

/** @param {MapFigure} figure @param {{ points: Point[], frame: string, late: boolean }} scan */
function drawScan(figure, { points, frame, late }) {
  const upright = points.map(([x, y]) => [-y, x]);
  // Whole metres, so that the scale does not change with every scan.
  const reach = Math.ceil(extent([1, ...points.flat().map(Math.abs)])[1]);
  figure.setCaption(
    `In the frame ${frame}, whose x is up.${late ? " No newer scan has come." : ""}`,
  );
  figure.draw({
    bounds: boundsOf([[0, 0]], reach),
    focus: [0, 0],
    unit: metres,
    draw(pen) {
      pen.dots(upright, late ? "an old scan" : "returns", late ? GREY : VERMILION, 3);
      drawBody(pen, [0, 0, Math.PI / 2], 0.3, "lidar");
    },
  });
}
