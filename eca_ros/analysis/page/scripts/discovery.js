// The page of `eca discover`: the patterns of a text, or the cycles of a signal.

import { cyclesView } from "#page/discovery/cycles.js";
import { patternsView } from "#page/discovery/patterns.js";
import { Chart } from "#page/widgets/chart.js";
import { byId, guarded, h, note } from "#page/widgets/elements.js";
import { pageData, unpackJson } from "#page/widgets/unpack.js";

const data = pageData();
const findings = await unpackJson(data.findings);
const main = byId("view");
const view = findings.kind === "symbols" ? patternsView : cyclesView;

byId("view").setAttribute("data-subject", findings.title);
main.append(...findings.notes.map(note));
byId("about").append(h("p.caption", {}, `Made by eca_ros ${data.version}.`));
await guarded(main, "This part", async () => view(main, findings));
await Chart.turn;
document.body.dataset.ready = "";
