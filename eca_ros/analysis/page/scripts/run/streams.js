// EEL's two games, as in Figures 3 and 4 of its paper.

import { GAME_COLOURS } from "#page/run/vocabulary.js";
import { axis, line, markers, polygons } from "#page/widgets/chart.js";
import { colourAt, GREY, inkOn, MUTED, VERMILION, WHITE } from "#page/widgets/colours.js";
import { box, lastAtMost, range } from "#page/widgets/numbers.js";
import { stripPanel } from "#page/widgets/strip.js";
import { titled } from "#page/widgets/text.js";

/**
 * @typedef {object} View
 * @property {Run} run
 * @property {(x: number) => number} item
 * @property {(row: number) => Span} span What a row consumed.
 * @property {{ name: string, color: string, rows: number[] }[]} trials The successes, then the failures.
 * @property {number} from
 * @property {number} to
 * @property {number} width In pixels.
 */

const STRIPES = {
  title: "Stream",
  caption:
    "The stripes as they came, with each submission beneath. The frame marks what the step consumed.",
  height: 150,
  firstView: 90,
  most: 1500,
  outcomes: ["hit", "miss"],
  draw: stripeTraces,
};
const SIGNAL = {
  title: "Signal",
  caption:
    "What the agent sensed, with its effective and failed coverages. The bar marks the present step.",
  height: 240,
  firstView: 2000,
  most: 12000,
  outcomes: ["covered", "failed"],
  draw: signalTraces,
};

/** @type {PanelMaker} */
export function streamPanel(parent, go) {
  /** @type {Panel | undefined} */
  let panel;
  return (run, row) => {
    const game = run.facts.unit === "stripes" ? STRIPES : SIGNAL;
    const caption = `${game.caption} Drag to zoom, click to go to a step.`;
    panel ??= stripPanel(parent, game.title, caption, game.height, go, (each) =>
      trackOf(each, game),
    );
    return panel(run, row);
  };
}

/** @param {Run} run @param {typeof STRIPES | typeof SIGNAL} game @returns {import("#page/widgets/strip.js").Track} */
function trackOf(run, game) {
  const { first, items, reached } = /** @type {Stream} */ (run.stream);
  /** @param {number} row */
  const span = (row) => [first + (row ? reached[row - 1] : 0), first + reached[row]];
  /** @param {number} x */
  const rowAt = (x) => lastAtMost(run.length, (row) => span(row)[0], x);
  /** @param {number} x */
  const item = (x) => items[x - first];
  return {
    rowAt,
    locate: span,
    firstView: game.firstView,
    whole: [first, first + Math.max(items.length, 1)],
    render(left, right, width) {
      const rows = range(rowAt(left), rowAt(right) + 1);
      const trials = game.outcomes.map((name) => ({
        name,
        color: GAME_COLOURS.get(name) ?? GREY,
        rows: rows.filter((row) => run.enacted(row) === name),
      }));
      const [from, to] = [Math.floor(left), Math.min(Math.ceil(right) + 1, first + items.length)];
      const draw = to - from > game.most ? trialCounts : game.draw;
      const { traces, yaxis, keys } = draw({ run, item, span, trials, from, to, width });
      const layout = {
        xaxis: axis(titled(run.facts.unit), { showgrid: false }),
        yaxis: { ...yaxis, fixedrange: true, automargin: false },
        margin: { l: 56, r: 8, t: 8, b: 40 },
        barmode: "stack",
        bargap: 0,
      };
      return { traces, layout, keys };
    },
  };
}

/** @type {(kinds: { name: string, color: string }[], symbol: string) => Key[]} */
const keysOf = (kinds, symbol) =>
  kinds.map(({ name, color }) => ({ name, color, symbol, edgeWidth: 0 }));

/** @param {View} view */
function stripeTraces({ run, item, span, trials, from, to, width }) {
  const colours = range(from, to).map(item);
  const numbered = {
    text: colours.map(String),
    textfont: { color: colours.map(inkOn), size: 10 },
    textangle: 0,
    insidetextanchor: "middle",
    constraintext: "none",
  };
  const stream = {
    type: "bar",
    x: colours.map((_, i) => from + i + 0.5),
    y: colours.map(() => 1),
    width: 0.9,
    marker: { color: colours.map(colourAt) },
    hoverinfo: "skip",
    ...(width / (to - from) > 8 ? numbered : {}),
  };
  // Hits and misses differ in height as well as in colour.
  const marks = trials.map(({ rows, color }, missed) => {
    const boxes = rows.map((row) => {
      const [start = 0, length = 0] = run.arguments(row);
      const left = span(row)[0] + start;
      return box(left + 0.1, left + length - 0.1, -0.32 - 0.3 * missed, -0.12 - 0.3 * missed);
    });
    return polygons(boxes, color);
  });
  const ticks = { tickvals: [-0.22, -0.52], ticktext: trials.map(({ name }) => name) };
  const kinds = [...new Set(colours)].sort((a, b) => a - b).slice(0, 16);
  const symbols = kinds.map((colour) => ({ name: `symbol ${colour}`, color: colourAt(colour) }));
  return {
    traces: [stream, ...marks],
    yaxis: axis("", { ...ticks, range: [-0.72, 1], zeroline: false }),
    keys: [...keysOf(symbols, "square"), ...keysOf(trials, "line")],
  };
}

/** @param {View} view */
function signalTraces({ item, span, trials, from, to }) {
  /** @type {(xs: number[], color: string, width: number) => Json} */
  const trace = (xs, color, width) => line(xs, xs.map(item), color, { width });
  const coverages = trials.map(({ rows, color }) => {
    const xs = rows.flatMap((row) => [...range(span(row)[0] - 1, span(row)[1]), NaN]);
    return trace(xs, color, 4);
  });
  const cross = { symbol: "x", color: VERMILION, edge: WHITE };
  const crosses = trials[1].rows.map((row) => ({
    ...cross,
    x: span(row)[0],
    y: item(span(row)[0]),
  }));
  return {
    traces: [trace(range(from, to), MUTED, 1), ...coverages, markers(crosses)],
    yaxis: axis("Signal", { zeroline: false, exponentformat: "e" }),
    keys: [
      ...keysOf([{ name: "signal", color: MUTED }, ...trials], "line"),
      { ...cross, name: "start of a failure" },
    ],
  };
}

/** Too long a stretch to draw item by item: how many trials succeeded and failed along it. @param {View} view */
function trialCounts({ span, trials, from, to }) {
  const traces = trials.map(({ name, color, rows }) => ({
    type: "histogram",
    x: rows.map((row) => span(row)[0]),
    xbins: { start: from, end: to, size: (to - from) / 100 },
    name,
    marker: { color },
    hoverinfo: "y+name",
  }));
  return { traces, yaxis: axis("Trials"), keys: keysOf(trials, "square") };
}
