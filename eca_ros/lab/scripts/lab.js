// The lab's page. It asks for a frame whenever it has drawn one, so it can never hold up an agent.

import { ask, Ended, rest } from "#lab/link.js";
import { Pace } from "#lab/pace.js";
import { RobotPanel } from "#lab/robot.js";
import { Side } from "#lab/side.js";
import { Tools } from "#lab/tools.js";
import { byId, h, note, setText } from "#page/widgets/elements.js";
import { clamp } from "#page/widgets/numbers.js";

/** The charts may take this share of the time, and the maps have the rest. */
const CHARTS_SHARE = 0.15;
const CHARTS_PAUSE = 250;
const LONGEST_PAUSE = 2000;

const main = byId("view");
const title = main.appendChild(h("h1", {}, "Lab"));
const pace = new Pace(main);
const tools = new Tools(main, pace);
const robot = new RobotPanel(main);
const columns = main.appendChild(h("div.sides"));
/** @type {Side[]} */
const sides = [];
const keys = "Keys: Space plays and pauses; ← and → move one step; N runs to the next surprise.";
const footer = byId("about").appendChild(h("p.caption"));

/** @param {Json} frame */
async function show({ state, first, last, runs }) {
  pace.show(state, first, last);
  tools.show(state);
  robot.show(state.robot);
  while (sides.length < runs.length) sides.push(new Side(columns, pace, tools, sides.length));
  await Promise.all(sides.map((side, i) => side.showMoment(runs[i])));
  const world = runs[0]?.facts.summary.world;
  setText(title, state.robot ? `Lab: the nodes in ${state.robot.namespace}` : `Lab: ${world}`);
  if (state.folder) setText(footer, `${keys} Everything is recorded in ${state.folder}.`);
  pace.transport.element.dataset.shown = String(runs[0]?.columns.step.at(-1) ?? 0);
  document.body.dataset.ready = "";
}

async function drawMoments() {
  for (let version = ""; ; await new Promise(requestAnimationFrame)) {
    const { signal } = pace.moved;
    try {
      const frame = await ask("moment", { step: pace.step, after: version }, signal);
      await show(frame);
      version = signal.aborted ? "" : frame.version;
    } catch (error) {
      if (!signal.aborted) throw error;
      version = "";
    }
    stale = true;
  }
}

/** Charts are slow to draw, and plotly.js to load, so they follow at their own pace. */
async function drawStretches() {
  while (!("ready" in document.body.dataset)) await rest(CHARTS_PAUSE);
  await new Promise((onload) => document.head.append(h("script", { src: "plotly.js", onload })));
  for (let took = 0; ; await rest(clamp(took / CHARTS_SHARE, CHARTS_PAUSE, LONGEST_PAUSE))) {
    took = 0;
    if (!stale || document.hidden) continue;
    stale = false;
    const runs = await ask("stretch", { step: pace.step });
    const began = performance.now();
    for (const [i, side] of sides.entries()) await side.showStretch(runs[i]);
    took = pace.moving ? performance.now() - began : 0;
    document.body.dataset.charted = String(runs[0]?.columns.step.at(-1) ?? 0);
  }
}

let stale = true;
// Panels out of sight are not drawn again until they come into it.
addEventListener("sight", () => pace.refresh());
try {
  await Promise.all([drawMoments(), drawStretches()]);
} catch (error) {
  if (!(error instanceof Ended)) throw error;
  title.after(note("The lab has ended, so this page no longer changes. Its terminal says more."));
  for (const part of [pace.transport.element, tools.element, robot.element]) part.inert = true;
}
