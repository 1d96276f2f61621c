// Several bags: each group's mean, with its 95% confidence interval.

import { curveAxes } from "#page/run/curves.js";
import { isPercent, scoreTitle } from "#page/run/scores.js";
import { runTitle } from "#page/run/view.js";
import { axis, Chart, lanesAxis, line, markers, plain, polygons } from "#page/widgets/chart.js";
import { faded, GREY, MUTED, WHITE } from "#page/widgets/colours.js";
import { card, h, heading, table } from "#page/widgets/elements.js";
import { tableButtons } from "#page/widgets/export.js";
import { extent } from "#page/widgets/numbers.js";
import { figures, spoken, titled, wrap } from "#page/widgets/text.js";
import { list } from "#page/widgets/unpack.js";

const MOST_FIGURES = 12;

/**
 * @param {Element} parent
 * @param {{ groups: Json[], scores: string[], header: string[], rows: string[][], texts: Json }} comparison
 * @param {Json[]} bags
 */
export function comparisonView(parent, { groups, scores, header, rows, texts }, bags) {
  const runs = groups.reduce((sum, group) => sum + group.runs, 0);
  const worlds = [...new Set(groups.map((group) => group.settings.world))];
  const versions = new Set(groups.map((group) => group.settings.version).filter(Boolean));
  const facts = [
    `${runs} runs in ${groups.length} groups`,
    "means with 95% confidence intervals",
    versions.size && `eca_ros ${[...versions].join(", ")}`,
  ];
  parent.setAttribute("data-subject", worlds.length === 1 ? worlds[0] : "");
  parent.append(heading(worlds.length === 1 ? `Comparison on ${worlds[0]}` : "Comparison", facts));

  const caption = "Mean [95% interval]; n is given where only some of the runs have the score.";
  const summary = card(parent, "Scores", caption);
  summary.firstElementChild?.append(h("div.tools", {}, tableButtons("scores", texts)));
  summary.append(table(header, rows));
  summary.classList.add("estimates");

  const curves = parent.appendChild(h("div.row.wide"));
  const names = [...new Set(groups.flatMap((group) => Object.keys(group.curves)))];
  for (const unit of new Set(groups.map((group) => group.unit))) {
    for (const name of names.slice(0, MOST_FIGURES)) bandsFigure(curves, groups, name, unit);
  }
  const intervals = parent.appendChild(h("div.row.wide"));
  for (const name of scores.slice(0, MOST_FIGURES)) intervalsFigure(intervals, groups, name);
  runsCard(parent, bags);
}

/** @param {Element} parent @param {Json[]} bags */
function runsCard(parent, bags) {
  const rows = bags.flatMap(({ bag, runs }) =>
    list(runs).map((run) => [
      bag,
      runTitle(run),
      String(run.seed ?? "–"),
      run.resumed === null ? null : run.resumed ? "resumed" : "fresh",
      run.version,
      run.interactions,
    ]),
  );
  const header = ["Bag", "Run", "Seed", "Began", "Version", "Interactions"];
  card(parent, "Runs").append(table(header, rows));
}

/** @param {Element} parent @param {Json[]} groups @param {string} name @param {string} unit */
function bandsFigure(parent, groups, name, unit) {
  const shown = groups.filter((group) => group.unit === unit && Object.hasOwn(group.curves, name));
  if (!shown.length) return;
  const traces = shown.flatMap(({ name: group, color, dash, curves }) => {
    const { x, mean, low, high } = curves[name];
    /** @param {number[]} ys */
    const edge = (ys) => ys.map((y, k) => [x[k], y]).filter(([, y]) => y !== null);
    const band = [...edge(low), ...edge(high).reverse()];
    const hover = { name: plain(group), hoverinfo: "y+name", yhoverformat: ",.4~r" };
    return [
      polygons(band.length ? [band] : [], faded(color, 0.16), "transparent"),
      line(x, mean, color, { dash, ...hover }),
    ];
  });
  const keys = [
    ...shown.map(({ name: group, color, dash }) => ({ name: group, symbol: "line", color, dash })),
    { name: "95% interval", symbol: "square", color: faded(MUTED, 0.2), edgeWidth: 0 },
  ];
  const layout = curveAxes(name, unit);
  if (!isPercent(name))
    Object.assign(layout.yaxis, { range: settledRange(shown.map(({ curves }) => curves[name])) });
  new Chart(parent, titled(name), "", 260).draw(traces, layout, keys);
}

/**
 * A range for the means, and the intervals after the first tenth: the earliest would flatten all.
 * @param {Record<string, number[]>[]} bands
 */
function settledRange(bands) {
  const values = bands.flatMap(({ x, mean, low, high }) => {
    const start = x.findIndex((at) => at >= x[x.length - 1] / 10);
    return [0, ...mean, ...low.slice(start), ...high.slice(start)];
  });
  const [least, most] = extent(values);
  const margin = 0.05 * (most - least || 1);
  return [least - margin, most + margin];
}

/** @param {Element} parent @param {Json[]} groups @param {string} name */
function intervalsFigure(parent, groups, name) {
  const traces = groups.flatMap(({ color, scores }, lane) => {
    const { n, mean, low, high, samples } = scores[name] ?? {};
    if (!n) return [];
    const dot = { color, size: 5, opacity: 0.5, edgeWidth: 0 };
    const dots = list(samples).map((x, k) => {
      const y = -lane - 0.2 - 0.1 * ((k * 0.618) % 1);
      return { ...dot, x, y, text: figures(x) };
    });
    const ends = { array: [(high ?? mean) - mean], arrayminus: [mean - (low ?? mean)] };
    const interval = { error_x: { type: "data", ...ends, color, thickness: 2, width: 5 } };
    const middle = { x: mean, y: -lane, color, symbol: "diamond", size: 11, edge: WHITE };
    return [markers(dots), markers([{ ...middle, text: figures(mean) }], interval)];
  });
  const names = groups.map((group) => group.name);
  const [, lines] = extent(names.map((each) => wrap(each, 20).length));
  const title = name.startsWith("settled") ? titled(name) : `Final ${spoken(name)}`;
  const layout = {
    xaxis: axis(scoreTitle(name), { zeroline: false }),
    yaxis: axis("", lanesAxis(names, 20)),
  };
  new Chart(parent, title, "", 60 + (18 + 16 * lines) * groups.length).draw(traces, layout, [
    { name: "mean", symbol: "diamond", color: MUTED, edge: WHITE },
    { name: "95% interval", symbol: "line", color: MUTED },
    { name: "one run", symbol: "circle", color: GREY, edgeWidth: 0 },
  ]);
}
