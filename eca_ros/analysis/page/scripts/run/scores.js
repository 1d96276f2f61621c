// Scores as people read them.

import { figures, titled } from "#page/widgets/text.js";
import { pageData } from "#page/widgets/unpack.js";

const HEADLINE = [
  "bumps",
  "contacts",
  "mistakes",
  "settled_step",
  "tours",
  "valence",
  "share",
  "visited",
  "meals",
  "hurt",
  "discovery",
  "recall",
  "precision",
  "efficiency",
  "accuracy",
];

const SHORT_TITLES = new Map([
  ["settled_step", "Settled at step"],
  ["share", "Share of best"],
]);

/** @type {Map<string, string>} */
const TITLES = new Map(Object.entries(pageData().scoreTitles));

/** @param {string} name */
export const isPercent = (name) => /(discovery|recall|precision|efficiency|accuracy)$/.test(name);

/** What a score measures, with its unit. @param {string} name */
export const scoreTitle = (name) => TITLES.get(name) ?? titled(name);

/** The valence to measure a run against. Where there are meals, no tour is the best life. @param {Json} scores */
export function bestValence(scores) {
  const name = Number.isFinite(scores.tours) ? "best tour" : "best possible";
  return (
    Number.isFinite(scores.best_valence) &&
    !("meals" in scores) && { name, value: scores.best_valence }
  );
}

/** @param {string} name @param {number | null} value */
function scoreText(name, value) {
  if (value === null) return name === "settled_step" ? "not yet" : "–";
  if (name === "visited") return `${Math.round(100 * value)}%`;
  return isPercent(name) ? `${value.toFixed(1)}%` : figures(value);
}

/** The main scores, each as a name, a value and a remark. @param {Json} summary */
export function scoreTiles({ scores, baselines = {} }) {
  // With no ring to tour, or better things to do, settling does not apply and cover of the floor is the score.
  const omitted =
    scores.tours === null || "meals" in scores ? ["settled_step", "tours"] : ["visited"];
  let names = HEADLINE.filter((name) => name in scores && !omitted.includes(name));
  if (names.length < 2) names = Object.keys(scores).slice(0, 5);
  const [baseline] = Object.values(baselines);
  return names.map((name) => {
    const best = name === "valence" && bestValence(scores);
    const origin = name === "share" && "trivial_valence" in scores && "0 is a trivial policy";
    return [
      SHORT_TITLES.get(name) ?? titled(name),
      scoreText(name, scores[name]),
      baseline && name in baseline
        ? `fixed delay ${scoreText(name, baseline[name])}`
        : origin || (best && `${best.name} ${figures(best.value)}`),
    ];
  });
}
