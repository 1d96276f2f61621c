// The patterns of a stream of symbols: what they are, and where they occur.

import { axis, Chart, lanesAxis } from "#page/widgets/chart.js";
import { BLUE, colourAt, faded, WHITE } from "#page/widgets/colours.js";
import { card, h, heading, note, table } from "#page/widgets/elements.js";
import { figures, shorten } from "#page/widgets/text.js";

const AS_TYPED = "white-space: pre-wrap; overflow-wrap: anywhere; font-family: monospace";

/** @param {string | string[]} pattern */
const spelled = (pattern) => (Array.isArray(pattern) ? pattern.join(" ") : pattern);

/** @param {string} text @param {number} rank */
function marked(text, rank) {
  const style = `${AS_TYPED}; color: inherit; background: ${faded(colourAt(rank), 0.3)}`;
  return h("mark", { style: `${style}; margin: 0 1px`, title: `Pattern ${rank + 1}` }, text);
}

/** @param {Element} parent @param {Json} findings */
export function patternsView(parent, findings) {
  const { title, symbols, covered, patterns } = findings;
  const tiles = [
    ["Patterns", figures(patterns.length)],
    ["Covered", `${Math.round(100 * covered)}%`, "of the stream"],
  ];
  parent.append(heading(`Patterns in ${title}`, [`${figures(symbols)} symbols`], tiles));
  if (!patterns.length) parent.append(note("Nothing recurs more often than chance would have it."));
  else {
    const caption = "The most useful first: by how many bits each shortens the stream.";
    const rows = patterns.map((/** @type {Json} */ each, /** @type {number} */ rank) => [
      rank + 1,
      marked(spelled(each.pattern), rank),
      each.count,
      Math.round(each.bits_saved),
    ]);
    card(parent, "Patterns", caption).append(
      table(["Rank", "Pattern", "Count", "Bits saved"], rows),
    );
    densityChart(parent, findings);
  }
  excerpt(parent, findings);
}

/** @param {Element} parent @param {Json} findings */
function densityChart(parent, { density, patterns, symbols }) {
  /** @type {number[][]} */
  const counts = density;
  // An axis drops the blanks at a label's ends, and its rank leads to the whole of a long pattern.
  const names = counts.map((_, rank) => {
    const text = spelled(patterns[rank].pattern).replace(/^ +| +$/g, (s) => "␣".repeat(s.length));
    return shorten(`${rank + 1}. ${text}`, 24);
  });
  const width = symbols / counts[0].length;
  const trace = {
    type: "heatmap",
    z: counts.map((lane) => lane.map((count) => count / Math.max(...lane))),
    customdata: counts,
    y: counts.map((_, rank) => -rank),
    x0: width / 2,
    dx: width,
    ygap: 3,
    zmin: 0,
    zmax: 1,
    colorscale: [
      [0, WHITE],
      [1, BLUE],
    ],
    showscale: false,
    hovertemplate: "%{customdata} near symbol %{x:,.0f}<extra></extra>",
  };
  const caption = "The most useful patterns, by rank. ␣ is a blank.";
  const layout = {
    xaxis: axis("Symbol"),
    yaxis: axis("", { ...lanesAxis(names), showgrid: false }),
  };
  const keys = [
    { name: "as often as that pattern ever occurs", symbol: "square", color: BLUE },
    { name: "half as often", symbol: "square", color: faded(BLUE, 0.5) },
  ];
  const chart = new Chart(parent, "Where they occur", caption, 70 + 22 * names.length);
  chart.draw([trace], layout, keys);
}

/** @param {Element} parent @param {Json} findings */
function excerpt(parent, { excerpt: symbols, spans, joiner }) {
  const text = h("p", { style: `${AS_TYPED}; line-height: 1.7` });
  /** @type {(start: number, end?: number) => string} */
  const part = (start, end) => symbols.slice(start, end).join(joiner);
  let place = 0;
  for (const [start, length, rank] of spans) {
    const before = start > place ? part(place, start) + joiner : "";
    text.append(before, marked(part(start, start + length), rank), joiner);
    place = start + length;
  }
  text.append(part(place));
  card(parent, "How the stream begins", "Each occurrence is marked.").append(text);
}
