// A report's page. It picks what to show: a comparison, or one of the bag's runs and drives.

import { comparisonView } from "#page/comparison.js";
import { driveView } from "#page/drive.js";
import { runTitle, runView } from "#page/run/view.js";
import { Chart } from "#page/widgets/chart.js";
import { byId, guarded, h, note, table } from "#page/widgets/elements.js";
import { figures } from "#page/widgets/text.js";
import { pageData, unpackJson } from "#page/widgets/unpack.js";

/** @typedef {(parent: Element, signal: AbortSignal) => Promise<unknown>} View */

const data = pageData();
/** @type {Json[]} */
const bags = await unpackJson(data.bags);
const main = byId("view");
let leave = new AbortController();

/** @param {View} view */
async function show(view) {
  leave.abort();
  leave = new AbortController();
  delete document.body.dataset.ready;
  for (const plot of main.querySelectorAll(".plot")) Plotly.purge(plot);
  const losses = bags.flatMap(({ bag, losses: lost, notes, nothing }) =>
    [...lost, ...notes, nothing]
      .filter(Boolean)
      .map((text) => (bags.length > 1 ? `${bag}: ${text}` : text)),
  );
  main.replaceChildren(...losses.map(note));
  await guarded(main, "This part", () => view(main, leave.signal));
  await Chart.turn;
  document.body.dataset.ready = "";
}

function about() {
  const footer = byId("about");
  if (bags.length === 1) {
    const [{ bag, topics }] = bags;
    const summary = h("summary", {}, `Topics in ${bag}`);
    footer.append(h("details.card", {}, summary, table(["Topic", "Messages read"], topics)));
  }
  const keys = " Keys: ← and → move one step, ten with Shift; Space plays.";
  footer.append(h("p.caption", {}, `Made by eca_ros ${data.version}.`, !data.groups && keys));
}

/** @param {{ runs: Json[], drives: Json[] }} bag */
function recordings({ runs, drives }) {
  /** @type {{ name: string, size: number, view: View }[]} */
  const views = [
    ...runs.map((run, i) => ({
      name: `${i + 1}. ${runTitle(run)} in ${run.namespace}, ${figures(run.interactions)} interactions`,
      size: data.runs[i] ? run.interactions : -1,
      view: /** @type {View} */ (
        (parent, signal) => runView(parent, data.runs[i], signal, data.focus)
      ),
    })),
    ...drives.map((drive, i) => ({
      name: `Drive of the robot in ${drive.namespace}`,
      size: 0,
      view: /** @type {View} */ ((parent, signal) => driveView(parent, data.drives[i], signal)),
    })),
  ];
  return views.filter(({ size }) => size >= 0);
}

about();
if (data.groups) {
  await show(async (parent) => comparisonView(parent, await unpackJson(data.groups), bags));
} else {
  const views = recordings(bags[0]);
  const longest = views.reduce((best, view) => (view.size > best.size ? view : best));
  const options = views.map((view) => h("option", { selected: view === longest }, view.name));
  const select = h("select", { id: "runs" }, options);
  select.onchange = () => show(views[select.selectedIndex].view);
  byId("views").append(h("label", {}, `This bag holds ${views.length} recordings: `, select));
  byId("views").hidden = views.length < 2;
  await show(longest.view);
}
