// A recorded run's page, and its steps as CSV.

import { Board } from "#page/run/board.js";
import { MOST_ROWS } from "#page/run/knowledge.js";
import { Run } from "#page/run/run.js";
import { scoreTiles } from "#page/run/scores.js";
import { button, download, h, heading, note, table } from "#page/widgets/elements.js";
import { tableButtons } from "#page/widgets/export.js";
import { range } from "#page/widgets/numbers.js";
import { Player } from "#page/widgets/player.js";
import { figures } from "#page/widgets/text.js";
import { asText } from "#page/widgets/unpack.js";

const MOST_FAULTS = 5;

/** @param {Element} parent @param {Json} packed @param {AbortSignal} signal @param {number | null} focus */
export async function runView(parent, packed, signal, focus) {
  const run = await Run.unpack(packed);
  parent.setAttribute("data-subject", runTitle(run.summary));
  parent.append(runHeading(run.summary), ...runNotes(run, packed.reasons).map(note));
  const player = new Player(parent, run, signal, {
    unit: "step",
    notable: "surprise",
    isNotable: (row) => run.failed(row),
  });
  player.element.append(button("CSV", () => saveSteps(run), "Save every step as CSV"));
  const board = new Board(parent, (step) => player.goToStep(step));
  player.follow((row) => board.show(run, row, ["step", "stretch"]));
  await player.go(focus === null ? 0 : run.rowAt(focus));
  if (signal.aborted) return;
  settingsView(parent, run);
  await board.show(run, run.length - 1, ["run"]);
}

/** @param {{ agent: string | null, world: string | null }} summary */
export const runTitle = ({ agent, world }) =>
  `${agent ?? "An unknown agent"}${world ? ` on ${world}` : ""}`;

/** @param {Json} summary */
function runHeading(summary) {
  const began = summary.resumed ? "resumed from a saved agent" : "began fresh";
  const facts = [
    `${figures(summary.interactions)} interactions`,
    summary.namespace !== "/" && `in ${summary.namespace}`,
    summary.agent !== null && `seed ${summary.seed}`,
    summary.agent === null ? "the bag does not say how it began" : began,
    summary.learning === false && "learning off",
    summary.version && `eca_ros ${summary.version}`,
  ];
  return heading(runTitle(summary), facts, scoreTiles(summary));
}

/** @param {Run} run @param {{ kept: number, count: number, bundlesThinned: boolean }} reasons */
function runNotes({ summary }, { kept, count, bundlesThinned }) {
  const faults = Object.entries(summary.faults).map(
    ([fault, steps]) => `Fault, at ${figures(steps)} of the steps: ${fault}`,
  );
  return [
    ...summary.notes,
    ...faults.slice(0, MOST_FAULTS),
    faults.length > MOST_FAULTS &&
      `There were ${figures(faults.length - MOST_FAULTS)} other faults, which eca analyze --json lists.`,
    summary.interruptions &&
      `Interruptions, where the agent lost its situation and kept its knowledge: ${figures(summary.interruptions)}.`,
    kept < count &&
      `To keep this page small, it holds the reasons for ${figures(kept)} of ${figures(count)} steps: the first, the last and evenly spaced stretches. Every step's interaction is here. eca analyze --focus STEP keeps any other stretch.`,
    bundlesThinned && "The bundles changed so often that their tape shows a sample of the changes.",
  ].filter(Boolean);
}

/** @param {Element} parent @param {Run} run */
function settingsView(parent, { summary, facts }) {
  /** @param {object} settings */
  const pairs = (settings) =>
    Object.entries(settings).map(([name, value]) => [name, value === null ? null : asText(value)]);
  /** @type {[string, Json[][]][]} */
  const lists = [
    ["Score", Object.entries(summary.scores)],
    ["Agent parameter", pairs(summary.parameters)],
    ["World parameter", pairs(summary.world_parameters)],
    ["Interaction", facts.values],
  ];
  const tables = lists
    .filter(([, rows]) => rows.length)
    .map(([name, rows]) => table([name, "Value"], rows.slice(0, MOST_ROWS)));
  const save = h("div.tools", {}, "Save the scores as", tableButtons("scores", facts.scoreTables));
  parent.append(
    h(
      "details.card",
      {},
      h("summary", {}, "All scores and settings"),
      save,
      h("div.row", {}, tables),
    ),
  );
}

/** The labels' cells come ready from Python, which keeps text from being read as a formula. @param {Run} run */
function saveSteps({ columns, facts, length }) {
  /** @type {((row: number) => string | number)[]} */
  const writers = Object.entries(columns).map(([name, column]) => {
    if (facts.labelColumns.includes(name)) return (row) => facts.cells[column[row]] ?? "";
    const digits = column instanceof Float32Array ? 7 : 15;
    return (row) => {
      const number = column[row];
      if (Number.isInteger(number)) return number;
      return Number.isFinite(number) ? Number(number.toPrecision(digits)) : "";
    };
  });
  const lines = range(0, length).map((row) => `${writers.map((write) => write(row)).join()}\r\n`);
  const parts = ["\ufeff", `${Object.keys(columns).join()}\r\n`, ...lines];
  download("steps.csv", new Blob(parts, { type: "text/csv" }));
}
