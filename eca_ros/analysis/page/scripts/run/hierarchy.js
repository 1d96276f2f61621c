// The learned sequences as a hierarchy: each composite stands above its pre and its post.

import { axis, Chart, line, markers, plain, wrapped } from "#page/widgets/chart.js";
import { INK, signColour, signKeys, WHITE } from "#page/widgets/colours.js";
import { h } from "#page/widgets/elements.js";
import { extent } from "#page/widgets/numbers.js";
import { figures } from "#page/widgets/text.js";
import { asNumber, asText, recordsOf, words } from "#page/widgets/unpack.js";

const MOST_NODES = 24;

/**
 * @typedef {ReturnType<typeof readComposites>} Composites
 * @typedef {{ labels: string[], level: number, weight: number, value: number, x: number, parts: Vertex[] }} Vertex
 */

/** The strongest first. @param {unknown} items */
export function readComposites(items) {
  const composites = recordsOf(items).map(({ id, pre, post, labels, weight, value, level }) => ({
    id,
    pre,
    post,
    labels: words(labels),
    weight: asNumber(weight),
    value: asNumber(value),
    level: asNumber(level),
  }));
  return composites.sort((a, b) => b.weight - a.weight || b.level - a.level);
}

/**
 * The strongest composites of each level, with all their parts. A part is a composite's id or a label.
 * @param {Composites} composites
 */
function hierarchyOf(composites) {
  const byKey = new Map(composites.map((composite) => [composite.id, composite]));
  /** @type {Map<unknown, Vertex>} */
  const nodes = new Map();
  /** @param {unknown} key @returns {Vertex} */
  const add = (key) => {
    const known = nodes.get(key);
    if (known) return known;
    const composite = byKey.get(key);
    const primitive = { level: 1, labels: [asText(key ?? "?")], weight: NaN, value: NaN };
    /** @type {Vertex} */
    const node = { ...primitive, ...composite, x: NaN, parts: [] };
    nodes.set(key, node);
    if (composite && nodes.size < 4 * MOST_NODES)
      node.parts = [composite.pre, composite.post].map(add);
    return node;
  };
  const ranks = new Map();
  const ranked = composites.map(({ id, level }) => [
    ranks.set(level, (ranks.get(level) ?? 0) + 1).get(level),
    id,
  ]);
  for (const [, id] of ranked.sort((a, b) => a[0] - b[0])) if (nodes.size < MOST_NODES) add(id);
  return [...nodes.values()].filter((node) => Number.isFinite(node.level));
}

/** Move each node toward those that it is joined to, so that few edges cross. @param {Vertex[]} nodes */
function arrange(nodes) {
  const levels = [...new Set(nodes.map((node) => node.level))].sort((a, b) => a - b);
  const gap =
    1 / extent(levels.map((level) => nodes.filter((node) => node.level === level).length))[1];
  for (let sweep = 0; sweep < 8; sweep++) {
    for (const level of levels) {
      const members = nodes.filter((node) => node.level === level);
      for (const node of members) {
        const joined = [...node.parts, ...nodes.filter((whole) => whole.parts.includes(node))];
        const placed = joined.filter(({ x }) => Number.isFinite(x));
        node.x = placed.reduce((sum, { x }) => sum + x, 0) / placed.length || 0.5;
      }
      members.sort((a, b) => a.x - b.x);
      members.forEach((node, i) => {
        const [least, most] = [
          (members[i - 1]?.x ?? -gap / 2) + gap,
          1 - (members.length - i - 0.5) * gap,
        ];
        node.x =
          level === levels[0]
            ? (i + 0.5) / members.length
            : Math.min(Math.max(node.x, least), most);
      });
    }
  }
}

/** @param {Vertex[]} nodes @param {number} side @param {string} color @param {number} width */
function edges(nodes, side, color, width) {
  const joined = nodes.filter((node) => node.parts[side]);
  /** @param {"x" | "level"} key */
  const along = (key) => joined.flatMap((node) => [node[key], node.parts[side][key], null]);
  return line(along("level"), along("x"), color, { width, dash: side ? "dot" : "solid" });
}

/** Levels go from left to right, which leaves the labels room. @param {Chart} chart @param {Run} run @param {Vertex[]} nodes @param {Vertex} focus */
function drawHierarchy(chart, { vocabulary }, nodes, focus) {
  const [, heaviest] = extent(nodes.map((node) => node.weight));
  const points = nodes.map(({ x, level, parts, labels, weight, value }) => {
    const at = { x: level, y: x };
    if (!parts.length)
      return { ...at, symbol: "square", color: WHITE, size: 11, text: plain(labels[0]) };
    const text = [
      `<b>weight ${figures(weight)}, value ${figures(value)}</b>`,
      ...labels.slice(0, 30).map(plain),
    ];
    const size = 8 + 12 * Math.sqrt(Math.max(weight / heaviest, 0) || 0);
    return { ...at, color: signColour(value), edge: WHITE, size, text: text.join("<br>") };
  });
  const within = new Set([focus]);
  for (const node of within) for (const part of node.parts) within.add(part);
  const traces = [
    ...[0, 1].map((side) => edges(nodes, side, "#c6cdd4", 1)),
    ...[0, 1].map((side) => edges([...within], side, INK, 2)),
    markers(points),
  ];
  const primitives = nodes.filter((node) => node.level === 1);
  const ticks = {
    tickvals: primitives.map(({ x }) => x),
    ticktext: primitives.map(({ labels }) => wrapped(labels[0], 20)),
  };
  const layout = {
    xaxis: axis("Level", { dtick: 1, zeroline: false }),
    yaxis: axis("", {
      ...ticks,
      range: [0, 1],
      showgrid: false,
      zeroline: false,
      tickfont: { size: 11 },
    }),
  };
  chart.card.querySelector(".named")?.replaceChildren(vocabulary.chips(focus.labels));
  return chart.draw(traces, layout, [
    { name: "primitive", symbol: "square", color: WHITE },
    ...signKeys(
      nodes.map(({ value }) => value),
      "circle",
    ),
    { name: "first part", symbol: "line", color: INK },
    { name: "second part", symbol: "line", color: INK, dash: "dot" },
  ]);
}

/** @param {Element} parent @returns {(run: Run, composites: Composites) => Promise<void>} */
export function hierarchyPanel(parent) {
  const caption =
    "The strongest composites of each level, sized by weight. Point at one to see what it is made of.";
  /** @type {Chart | undefined} */
  let chart;
  /** @type {(index: number) => void} */
  let pointAt = () => {};
  return async (run, composites) => {
    const nodes = hierarchyOf(composites);
    if (chart) chart.card.hidden = !nodes.length;
    if (!nodes.length) return;
    arrange(nodes);
    const first = !chart;
    const own = chart ?? new Chart(parent, "Hierarchy of sequences", caption, 290);
    chart = own;
    if (first) own.card.append(h("p.named"));
    let focus = nodes.reduce((best, node) =>
      node.level * node.weight > (best.level * best.weight || 0) ? node : best,
    );
    pointAt = (index) => {
      if (nodes[index] === focus) return;
      focus = nodes[index];
      drawHierarchy(own, run, nodes, focus);
    };
    await drawHierarchy(own, run, nodes, focus);
    if (first) own.on("plotly_hover", ({ points }) => pointAt(points[0].pointNumber));
  };
}
