// The lives of bundles. A bundle has no name of its own, so it is followed by its members.

import { markers, plain, polygons } from "#page/widgets/chart.js";
import { faded, GREY, INK, WHITE } from "#page/widgets/colours.js";
import { box, extent, groupBy, range } from "#page/widgets/numbers.js";
import { figures } from "#page/widgets/text.js";

const MOST_LANES = 8;
const MOST_CHANGES = 1500;

/**
 * @typedef {{ step: number, index: number, members: string[], added: string[] }} Version
 * @typedef {{ lane: number, from: number, to: number, versions: Version[] }} Life
 */

/** @param {Run} run */
export function bundleLives(run) {
  /** @type {Life[]} */
  const lives = [];
  /** @type {Life[]} */
  let living = [];
  /** @type {[number, string[][]][]} */
  const changes = run.facts.bundles;
  for (const [shownAt, bundles] of changes) {
    // An explanation is given before its step, so it shows what the step before built.
    const step = Math.max(shownAt - 1, run.step(0));
    const heirs = inherit(living, bundles);
    for (const life of living) if (!heirs.includes(life)) life.to = step;
    living = heirs.filter((life) => life !== null);
    bundles.forEach((members, index) => {
      let life = heirs[index];
      if (!life) {
        const taken = new Set(living.map((each) => each.lane));
        const lane = range(0, taken.size + 1).find((n) => !taken.has(n)) ?? 0;
        life = { lane, from: step, to: run.step(run.length - 1), versions: [] };
        living.push(life);
        lives.push(life);
      }
      const before = life.versions.at(-1)?.members ?? [];
      const added = members.filter((member) => !before.includes(member));
      if (added.length || members.length !== before.length)
        life.versions.push({ step, index, members, added });
    });
  }
  return lives.filter((life) => life.lane < MOST_LANES && life.versions.length);
}

/**
 * For each bundle, the living one that it shares most with; a life goes on in one bundle only.
 * @param {Life[]} living @param {string[][]} bundles
 */
function inherit(living, bundles) {
  const pairs = living.flatMap((life) => {
    const members = new Set(life.versions.at(-1)?.members);
    return bundles.map((bundle, i) => ({
      life,
      i,
      shared: bundle.filter((m) => members.has(m)).length,
    }));
  });
  /** @type {(Life | null)[]} */
  const heirs = bundles.map(() => null);
  for (const { life, i, shared } of pairs.sort((a, b) => b.shared - a.shared)) {
    if (shared && !heirs[i] && !heirs.includes(life)) heirs[i] = life;
  }
  return heirs;
}

/**
 * The bundles' tape. A lane has the name of the last bundle that it shows.
 * @param {Run} run @param {Life[]} lives @param {number} from @param {number} to
 */
export function bundleTape({ vocabulary }, lives, from, to) {
  const names = range(0, extent(lives.map(({ lane }) => lane))[1] + 1).map(() => "");
  const stretches = lives.flatMap(({ lane, versions, to: death }) =>
    versions
      .map((version, i) => ({ ...version, lane, end: versions[i + 1]?.step ?? death }))
      .filter(({ step, end }) => step <= to && end >= from)
      .map((each) => ({ ...each, ...vocabulary.phenomenon(each.members, each.index) })),
  );
  for (const { lane, name } of stretches) names[lane] = name;
  const bars = [...groupBy(stretches, ({ color }) => color)].map(([color, own]) => {
    const boxes = own.map(({ step, end, lane }) => box(step, end, -lane - 0.38, -lane + 0.38));
    return polygons(boxes, faded(color, 0.3), GREY);
  });
  const changes = stretches.slice(-MOST_CHANGES).map(({ step, lane, name, members, added }) => {
    const listed = members
      .slice(0, 24)
      .map((member) => plain(member) + (added.includes(member) ? " (new)" : ""));
    const text = [`<b>Step ${figures(step)}: ${plain(name)}</b>`, ...listed].join("<br>");
    return {
      x: step,
      y: -lane,
      symbol: "star",
      color: INK,
      edge: WHITE,
      size: 10,
      text,
      name: "bundle changes",
    };
  });
  const keys = stretches.map(({ name, color }) => ({
    name: `bundle: ${name}`,
    symbol: "square",
    color: faded(color, 0.3),
    edge: GREY,
  }));
  return { traces: [...bars, markers(changes)], names, keys: [...keys, ...changes.slice(0, 1)] };
}
