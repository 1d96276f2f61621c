// The five tapes of the ECA paper's Figure 8. Each is drawn for the steps in view.

import { bundleLives, bundleTape } from "#page/run/bundles.js";
import { axis, lanesAxis, markers, patch, plain } from "#page/widgets/chart.js";
import { BLUE, GREY, INK, MUTED, signColour, signKeys, WHITE } from "#page/widgets/colours.js";
import { box, clamp, extent, groupBy, range } from "#page/widgets/numbers.js";
import { stripPanel } from "#page/widgets/strip.js";
import { figures, wrap } from "#page/widgets/text.js";

const DETAILED = 600;
const BINS = 300;
const FIRST_VIEW = 150;
const SHORTEST = 24;
const MOST_LABEL_LANES = 14;
const TITLE_HEIGHT = 22;
const UNKNOWN = "#d5dbe0";
/** @type {[string, number, number][]} */
const NEIGHBOURS = [
  ["left", 0, 1],
  ["front", 1, 0],
  ["right", 0, -1],
  ["behind", -1, 0],
];

/**
 * @typedef {{ x: number, from: number, to: number }} Bin Some rows, and their middle step.
 *
 * @typedef {object} View
 * @property {Run} run
 * @property {Bin[]} bins
 * @property {boolean} detailed Whether each bin is one row.
 * @property {number} from
 * @property {number} to
 * @property {number} size Of a symbol, in pixels.
 * @property {ReturnType<typeof labelLanes>} lanes
 * @property {import("#page/run/bundles.js").Life[]} lives
 *
 * @typedef {object} Tape
 * @property {string} title
 * @property {Json[]} traces
 * @property {Key[]} keys
 * @property {string[]} [names] Of its lanes. Without lanes it has a `height` and an `axis`.
 * @property {number} [height]
 * @property {object} [axis]
 * @property {Json[]} [shapes]
 */

/** @type {PanelMaker} */
export function tapesPanel(parent, go) {
  const caption = `The frame marks the present step. Drag to zoom, click to go to a step. Over ${DETAILED} steps, the tapes show shares and means.`;
  return stripPanel(parent, "Trace", caption, 300, go, trackOf);
}

/** @param {Run} run @returns {import("#page/widgets/strip.js").Track} */
function trackOf(run) {
  const [lives, lanes] = [bundleLives(run), labelLanes(run)];
  const tapes = [
    interactionTape,
    extent(run.columns.value)[0] < Infinity && valueTape,
    (run.facts.hasPlaces || extent(run.columns.level)[1] > 1) && levelTape,
    run.facts.hasPlaces && neighbourTape,
    lives.length > 0 && lifeTape,
  ].filter((tape) => typeof tape === "function");
  return {
    firstView: FIRST_VIEW,
    whole: [run.step(0) - 0.5, Math.max(run.step(run.length - 1), run.step(0) + SHORTEST) + 0.5],
    locate: (row) => [run.step(row) - 0.5, run.step(row) + 0.5],
    rowAt: (x) => run.rowAt(x + 0.5),
    async render(from, to, width) {
      const bins = binRows(run, run.rowAt(from), run.rowAt(to + 0.5) + 1);
      const detailed = bins[0].to - bins[0].from === 1;
      const size = clamp((0.9 * width) / (to - from), 3, 13);
      const view = { run, lives, lanes, from, to, size, bins, detailed };
      return stack(await Promise.all(tapes.map((tape) => tape(view))), width, detailed);
    },
  };
}

/** Lay the tapes one under another, each beneath its title. @param {Tape[]} tapes @param {number} width @param {boolean} detailed */
function stack(tapes, width, detailed) {
  const [, longest] = extent(tapes.flatMap(({ names = [] }) => names.map((name) => name.length)));
  const letters = clamp(longest, 6, Math.max(width / 24, 11) | 0);
  const heights = tapes.map(({ names, height = 0 }) => {
    const [, lines] = extent(names?.map((name) => wrap(name, letters).length) ?? []);
    return names ? names.length * (3 + 13 * lines) : height;
  });
  const total = heights.reduce((sum, height) => sum + height + TITLE_HEIGHT, 0);
  /** @type {Json} */
  const layout = {
    xaxis: axis("Step", { anchor: "free", position: 0, showgrid: false }),
    margin: { l: 8 + 6 * letters, r: 8, t: 0, b: 40 },
    height: total + 40,
    bargap: detailed ? 0.15 : 0,
    barmode: "overlay",
    annotations: [],
    shapes: [],
  };
  let top = total;
  const traces = tapes.flatMap((tape, i) => {
    const suffix = i ? i + 1 : "";
    const domain = [top - TITLE_HEIGHT - heights[i], top - TITLE_HEIGHT].map((y) => y / total);
    top -= TITLE_HEIGHT + heights[i];
    const style = {
      fixedrange: true,
      automargin: false,
      showgrid: false,
      tickfont: { size: 10.5, color: MUTED },
    };
    const ticks = tape.names ? lanesAxis(tape.names, letters) : tape.axis;
    layout[`yaxis${suffix}`] = axis("", { domain, ...style, ...ticks });
    const place = {
      xref: "paper",
      x: 0,
      xanchor: "left",
      yref: "paper",
      y: domain[1],
      yanchor: "bottom",
    };
    layout.annotations.push({
      ...place,
      text: `<b>${tape.title}</b>`,
      showarrow: false,
      font: { size: 11 },
    });
    layout.shapes.push(...(tape.shapes ?? []).map((shape) => ({ ...shape, yref: `y${suffix}` })));
    return tape.traces.map((trace) => ({ ...trace, yaxis: `y${suffix}` }));
  });
  return { traces, layout, keys: tapes.flatMap(({ keys }) => keys) };
}

/** One row a bin where they are few enough. @param {Run} run @param {number} first @param {number} end */
function binRows(run, first, end) {
  const each = end - first > DETAILED + 2 ? Math.ceil((end - first) / BINS) : 1;
  return range(0, Math.ceil((end - first) / each)).map((i) => {
    const [from, to] = [first + i * each, Math.min(first + (i + 1) * each, end)];
    return { from, to, x: (run.step(from) + run.step(to - 1)) / 2 };
  });
}

/** @param {Bin} bin @param {(row: number) => number | boolean} measure */
function meanOver({ from, to }, measure) {
  let sum = 0;
  for (let row = from; row < to; row++) sum += Number(measure(row)) || 0;
  return sum / (to - from);
}

/**
 * A lane for each label that has most of the steps or of the value, and one for all the others.
 * @param {Run} run
 */
function labelLanes({ labels, columns: { enacted, value }, length }) {
  /** @param {number} row */
  const size = (row) => Math.abs(value[row]) || 0;
  const mean = meanOver({ x: 0, from: 0, to: length }, size) || 1;
  const weights = labels.map(() => 0);
  for (let row = 0; row < length; row++) weights[enacted[row]] += 1 + size(row) / mean;
  const used = range(0, labels.length)
    .filter((code) => weights[code])
    .sort((a, b) => weights[b] - weights[a]);
  const own = used.slice(0, MOST_LABEL_LANES).sort((a, b) => labels[a].localeCompare(labels[b]));
  const names = own
    .map((code) => labels[code])
    .concat(used.length > own.length ? ["all others"] : []);
  const lanes = new Map(own.map((code, lane) => [code, lane]));
  return {
    names,
    of: (/** @type {number} */ row) => lanes.get(enacted[row]) ?? own.length,
  };
}

/** @param {View} view @returns {Tape} */
function interactionTape(view) {
  const { run, bins, lanes, size } = view;
  if (!view.detailed) return shareTape(view);
  const { turtle } = run.vocabulary;
  const points = bins.map(({ x, from: row }) => {
    const glyph = run.vocabulary.glyph(run.enacted(row));
    const text = plain(`Step ${figures(x)}: ${run.enacted(row)}`);
    const y = turtle ? glyph.lane : -lanes.of(row);
    // Colours repeat, so they would mislead in the lane that labels share.
    const color = !turtle && -y === MOST_LABEL_LANES ? GREY : glyph.color;
    return { ...glyph, color, x, y, size: size * glyph.size, edgeWidth: size / 11, text };
  });
  const tape = { title: "Interactions", traces: [markers(points)] };
  if (!turtle) return { ...tape, names: lanes.names, keys: [] };
  const sides = { tickvals: [1, 0, -1], ticktext: ["left", "front", "right"], range: [-1.4, 1.4] };
  const keys = points.map(({ name, symbol, color }) => ({ name, symbol, color }));
  keys.sort((a, b) => a.name.localeCompare(b.name));
  return { ...tape, height: 64, axis: { ...sides, showgrid: true, zeroline: false }, keys };
}

/** How often each interaction was enacted. The turtle's feelings share a lane, as do its turns. @param {View} view @returns {Tape} */
function shareTape({ run, bins, lanes }) {
  const kinds = run.labels.map((label) => label.split("_")[0]);
  const names = run.vocabulary.turtle
    ? [...new Set(kinds)].slice(0, MOST_LABEL_LANES)
    : lanes.names;
  const laneOfCode = kinds.map((kind) => names.indexOf(kind));
  /** @type {(row: number) => number} */
  const laneOf = run.vocabulary.turtle ? (row) => laneOfCode[run.columns.enacted[row]] : lanes.of;
  /** @type {[number, string, string][]} */
  const shades = [
    [0.001, "#c5dfef", "a few"],
    [0.6, BLUE, "60%"],
    [1, "#003f63", "all"],
  ];
  const heatmap = {
    type: "heatmap",
    x: bins.map(({ x }) => x),
    y: names.map((_, lane) => -lane),
    z: names.map((_, lane) => bins.map((bin) => meanOver(bin, (row) => laneOf(row) === lane))),
    zmin: 0,
    zmax: 1,
    ygap: 1,
    colorscale: [[0, WHITE], ...shades.map(([share, color]) => [share, color])],
    showscale: false,
    hovertemplate: "%{z:.1%} of the steps near %{x:,d}<extra></extra>",
  };
  const keys = shades.map(([, color, share]) => swatch(`${share} of the steps`, color));
  return { title: "Interactions", traces: [heatmap], names, keys };
}

/** @type {(name: string, color: string) => Key} */
const swatch = (name, color) => ({ name, symbol: "square", color, edge: GREY });

/** @param {View} view @param {number[]} y @param {string | string[]} color */
function bars({ bins, detailed }, y, color) {
  const marker = { color, line: { width: detailed ? 0 : 1, color } };
  const hovertemplate = "Step %{x:,d}: %{y:.3~r}<extra></extra>";
  return { type: "bar", x: bins.map(({ x }) => x), y, marker, hovertemplate };
}

/** @param {View} view @returns {Tape} */
function valueTape(view) {
  const values = view.bins.map((bin) => meanOver(bin, (row) => view.run.columns.value[row]));
  const traces = [bars(view, values, values.map(signColour))];
  const keys = signKeys(values.filter(Boolean), "square");
  return { title: "Values", height: 48, traces, axis: { nticks: 3 }, keys };
}

/** @param {View} view @returns {Tape} */
function levelTape(view) {
  const { run, bins } = view;
  const { level } = run.columns;
  const levels = bins.map((bin) => meanOver(bin, (row) => level[row]));
  const failures = bins.map((bin) => meanOver(bin, (row) => run.failed(row) && level[row]));
  const top = Math.ceil(Math.max(extent(levels)[1], 2));
  return {
    title: "Level of the sequence",
    height: 40,
    traces: [bars(view, levels, GREY), bars(view, failures, INK)],
    axis: { tickvals: [1, top], range: [0, top] },
    keys: run.facts.expects ? [swatch("as intended", GREY), swatch("surprise", INK)] : [],
  };
}

/** @param {View} view @returns {Promise<Tape>} */
async function neighbourTape({ run, bins, detailed, from, to }) {
  const cells = [];
  for (const { x, from: row } of detailed ? bins : []) {
    const { places = [], bundles = [] } = (await run.reasons.at(row)) ?? {};
    for (const [lane, [, ahead, left]] of NEIGHBOURS.entries()) {
      const near = places.filter((place) => Math.hypot(place.x - ahead, place.y - left) < 0.55);
      const [newest] = near.sort(
        (a, b) => Number(b.bundle >= 0) - Number(a.bundle >= 0) || a.age - b.age,
      );
      if (!newest) continue;
      const { name, color } =
        run.vocabulary.content(newest, bundles) ?? run.vocabulary.glyph(newest.label);
      cells.push({ name, color, shape: box(x - 0.46, x + 0.46, -lane - 0.36, -lane + 0.36) });
    }
  }
  const known = [...groupBy(cells, ({ color }) => color)].sort();
  const lanes = NEIGHBOURS.map((_, lane) => box(from, to, -lane - 0.42, -lane + 0.42));
  const thinned = bins.some((bin) => run.reasons.thinned(bin.from)) ? " (some left out)" : "";
  return {
    title: `Neighbours${detailed ? thinned : ` (zoom in to ${DETAILED} steps)`}`,
    names: NEIGHBOURS.map(([name]) => name),
    traces: [markers([])],
    shapes: [
      patch(lanes, UNKNOWN),
      ...known.map(([color, own]) =>
        patch(
          own.map(({ shape }) => shape),
          color,
        ),
      ),
    ],
    keys: [
      swatch("not in spatial memory", UNKNOWN),
      ...known.map(([color, own]) => swatch(`place: ${own[own.length - 1].name}`, color)),
    ],
  };
}

/** @param {View} view @returns {Tape} */
function lifeTape({ run, lives, from, to }) {
  return { title: "Bundles", ...bundleTape(run, lives, from, to) };
}
