// Scores over time.

import { bestValence, isPercent, scoreTitle } from "#page/run/scores.js";
import { axis, Chart, line } from "#page/widgets/chart.js";
import { MUTED } from "#page/widgets/colours.js";
import { extent } from "#page/widgets/numbers.js";
import { titled } from "#page/widgets/text.js";

const NOT_DRAWN = ["tours", "mean_value", "visited", "metres", "simulated_seconds"];
const ALWAYS_DRAWN =
  /^(valence|bumps|surprises|failures|return|discovery|recall|precision|efficiency|accuracy)$/;
const COUNTS = ["bumps", "failures", "surprises"];

/** @param {string} name @param {string} unit */
export function curveAxes(name, unit) {
  const limits = isPercent(name) ? { range: [0, 104] } : { rangemode: "tozero" };
  return { xaxis: axis(titled(unit)), yaxis: axis(scoreTitle(name), limits), hovermode: "x" };
}

/** A maze's tours and visits are plain from the path, and a lesser score that never moves is no curve. @type {PanelMaker} */
export function curvesPanel(parent) {
  /** @type {Map<string, Chart>} */
  const charts = new Map();
  return async (run) => {
    /** @type {[string, number[][]][]} */
    const curves = run.facts.curves;
    for (const [name, [x, y]] of curves) {
      const moves = new Set(y.filter(Number.isFinite)).size > 1;
      if (NOT_DRAWN.includes(name) || !(moves || ALWAYS_DRAWN.test(name))) continue;
      const chart = charts.get(name) ?? new Chart(parent, titled(name), "", 230);
      charts.set(name, chart);
      await drawCurve(chart, run, name, x, y);
    }
  };
}

/** @param {Chart} chart @param {Run} run @param {string} name @param {number[]} x @param {number[]} y */
function drawCurve(chart, { facts, summary }, name, x, y) {
  const baseline = new Map(facts.baselineCurves).get(name);
  const best = name === "valence" && bestValence(summary.scores);
  const reference = { color: MUTED, dash: "dash" };
  const lines = [
    baseline && { ...reference, name: "fixed delay", points: baseline },
    best && {
      ...reference,
      name: best.name,
      points: [
        [x[0], x.at(-1)],
        [best.value, best.value],
      ],
    },
    { name: summary.agent ?? "agent", color: facts.color, dash: "solid", points: [x, y] },
  ].filter(Boolean);
  const hover = { hovertemplate: "%{y:,.4~r}<extra></extra>", hoverinfo: null };
  const traces = lines.map(({ points: [xs, ys], color, dash }) =>
    line(xs, ys, color, { dash, ...hover }),
  );
  const layout = curveAxes(name, facts.unit);
  const most = Math.max(extent(y)[1], 1);
  if (COUNTS.includes(name) && most < 6) {
    Object.assign(layout.yaxis, { dtick: 1, range: [-0.04 * most, 1.08 * most] });
  }
  const keys = lines.map(({ name: own, color, dash }) => ({
    name: own,
    symbol: "line",
    color,
    dash,
  }));
  return chart.draw(traces, layout, keys);
}
