// What memory holds. ECA's and EEL's kinds have views of their own; any other list is a table.

import { hierarchyPanel, readComposites } from "#page/run/hierarchy.js";
import { stripes } from "#page/run/vocabulary.js";
import { card, h, svg, table } from "#page/widgets/elements.js";
import { boundsOf, extent, groupBy } from "#page/widgets/numbers.js";
import { figures, shorten, titled } from "#page/widgets/text.js";
import { list, words } from "#page/widgets/unpack.js";

export const MOST_ROWS = 300;
const MOST_KINDS = 12;

/** @type {PanelMaker} */
export function knowledgePanel(parent) {
  const hierarchy = hierarchyPanel(parent);
  /** Cards last, so that a newer table keeps the place and the scroll of the older. @type {Map<string, HTMLElement>} */
  const cards = new Map();
  const facts = h("p.caption.facts");
  /** @type {(title: string, caption: string, content: HTMLElement) => void} */
  const fill = (title, caption, content) => {
    const element = cards.get(title) ?? card(parent, title);
    cards.set(title, element);
    const scrolled = element.querySelector(".scroll")?.scrollTop ?? 0;
    element.replaceChildren(element.children[0], h("p.caption", {}, caption), content);
    if (scrolled) content.scrollTop = scrolled;
  };
  let shown = "";
  return async (run) => {
    const { knowledge, knowledge_step: step } = run.summary;
    const text = JSON.stringify([step, knowledge]);
    if (shown === text) return;
    shown = text;
    const when = `After step ${figures(step)}.`;
    // The places have a map of their own.
    const { composites: given, bundles, places, ...others } = knowledge;
    const composites = readComposites(given);
    const stale = new Set(cards.keys());
    /** @type {[string, string, HTMLElement][]} */
    const tables = [];
    if (list(bundles).length) {
      const caption = `${when} Interactions that overlap in space, as one kind of thing affords them.`;
      tables.push(["Bundles", caption, bundlesTable(run.vocabulary, bundles)]);
    }
    if (composites.length)
      tables.push(["Sequences", `${when} The strongest first.`, sequencesTable(run, composites)]);
    const sentences = [];
    const unmapped = places && !run.placeMaps.length ? { places } : {};
    for (const [name, items] of Object.entries({ ...others, ...unmapped }).slice(0, MOST_KINDS)) {
      if (!Array.isArray(items))
        sentences.push(`${titled(name)}: ${shorten(described(items), 300)}.`);
      else if (items.length) {
        const count =
          items.length > MOST_ROWS
            ? `The first ${MOST_ROWS} of ${figures(items.length)}.`
            : `${items.length} in all.`;
        tables.push([titled(name), `${when} ${count}`, itemsTable(run, name, items)]);
      }
    }
    for (const each of tables) {
      fill(...each);
      stale.delete(each[0]);
    }
    for (const title of stale) fill(title, `${when} None.`, h("div"));
    facts.textContent = sentences.join(" ");
    if (sentences.length) parent.append(facts);
    await hierarchy(run, composites);
  };
}

/** @param {Vocabulary} vocabulary @param {Json[]} bundles */
export function bundlesTable(vocabulary, bundles) {
  const rows = bundles
    .slice(0, MOST_ROWS)
    .map(words)
    .map((members, i) => [vocabulary.phenomenon(members, i).name, vocabulary.chips(members)]);
  return table(["Thing", "Members"], rows);
}

/** One sequence may have been put together in several ways; the strongest stands for them. @param {Run} run @param {ReturnType<typeof readComposites>} composites */
function sequencesTable({ vocabulary }, composites) {
  const rows = [...groupBy(composites, ({ labels }) => String(labels)).values()]
    .slice(0, MOST_ROWS)
    .map(([{ labels, level, value, weight }]) => [vocabulary.chips(labels), level, value, weight]);
  return table(["Sequence", "Level", "Value", "Weight"], rows);
}

/** @param {Run} run @param {string} name @param {Json[]} items */
function itemsTable(run, name, items) {
  const records = items
    .slice(0, MOST_ROWS)
    .map((item) => (item?.constructor === Object ? item : { [name]: item }));
  const fields = [...new Set(records.flatMap(Object.keys))].slice(0, 10);
  const scale = shapeScale(records.flatMap(Object.values).filter(isShape));
  const rows = records.map((record) => fields.map((field) => valueCell(run, record[field], scale)));
  return table(fields.map(titled), rows);
}

/** @param {Run} run @param {Json} value @param {number[]} scale */
function valueCell(run, value, scale) {
  if (value === null || value === undefined || typeof value === "number") return value;
  if (isShape(value)) return shapeCell(value, scale);
  if (Array.isArray(value) && value.length) {
    if (value.every((each) => typeof each === "string")) return run.vocabulary.chips(value);
    if (run.facts.unit === "stripes" && value.length < 40 && value.every(Number.isInteger))
      return stripes(value);
    if (value.length > 5 && value.every(Number.isFinite)) {
      const [low, high] = extent(value);
      return sparkline(
        value.map((y, i) => [i / (value.length - 1), (y - low) / (high - low || 1)]),
      );
    }
  }
  return shorten(described(value), 240);
}

/** @param {unknown} value @returns {string} */
function described(value, nested = false) {
  if (typeof value === "number") return figures(value);
  if (value === null || typeof value !== "object") return String(value ?? "–");
  const entries = Object.entries(value).map(
    ([key, each]) => (Array.isArray(value) ? "" : `${key} `) + described(each, true),
  );
  return nested ? `(${entries.join(", ")})` : entries.join(", ");
}

/** @typedef {{ slope: number, duration: number }[]} Shape A pattern of the coverage game: a few half-periods. */

/** @param {unknown} value */
const isShape = (value) =>
  list(value).length > 0 &&
  list(value).every((part) => part?.duration > 0 && Number.isFinite(part.slope));

/** @param {Shape} shape */
function corners(shape) {
  const points = [[0, 0]];
  for (const [i, { slope, duration }] of shape.entries()) {
    points.push([points[i][0] + duration, points[i][1] + slope * duration]);
  }
  return points;
}

/** One scale for a whole table, so that its shapes can be compared. @param {Shape[]} shapes */
function shapeScale(shapes) {
  const spans = shapes.map((shape) => boundsOf(corners(shape), 0));
  return [0, 1].map((i) => extent(spans.map((span) => span[i][1] - span[i][0]))[1] || 1);
}

/** @param {Shape} shape @param {number[]} scale */
function shapeCell(shape, [width, height]) {
  const points = corners(shape);
  const [low] = extent(points.map(([, y]) => y));
  const durations = shape.map(
    ({ slope, duration }) => `${slope < 0 ? "↘" : "↗"}${Math.round(duration)}`,
  );
  const picture = sparkline(points.map(([x, y]) => [x / width, (y - low) / height]));
  return h(
    "span.number",
    { title: described(shape) },
    picture,
    h("span.muted", {}, ` ${durations.join(" ")}`),
  );
}

/** @param {Point[]} points in the unit square */
function sparkline(points) {
  const pixels = points
    .filter((point) => point.every(Number.isFinite))
    .map(([x, y]) => [1 + 88 * x, 22 - 20 * y]);
  return svg("svg", { class: "spark" }, svg("polyline", { points: pixels.join(" ") }));
}
