// Why the agent chose as it did: the plan, the sequence under way, and what it weighed.

import { signColour } from "#page/widgets/colours.js";
import { card, h, table } from "#page/widgets/elements.js";
import { placeWidths } from "#page/widgets/map.js";
import { extent } from "#page/widgets/numbers.js";
import { figures } from "#page/widgets/text.js";

const MOST_PROPOSALS = 200;
const MOST_MEMORIES = 8;
const MODELS = ["sequence", "belief"];

/** @typedef {{ labels: string[], parts: Proposal[], total: number }} Candidate */

/** @type {PanelMaker} */
export function whyPanel(parent) {
  const element = card(parent, "Why");
  element.classList.add("why");
  const body = element.appendChild(h("div"));
  return async (run, row) => {
    const explanation = await run.reasons.at(row);
    body.replaceChildren(outcomeOf(run, row, explanation));
    if (run.facts.hasProposals) body.append(...proposalsOf(run, row, explanation));
  };
}

/** @param {Run} run @param {number} row */
function stepSentence(run, row) {
  const [intended, enacted, value] = [run.intended(row), run.enacted(row), run.columns.value[row]];
  const numbers = run.arguments(row);
  const intention = intended !== undefined && [
    run.vocabulary.chips([intended]),
    numbers.length > 0 && ` (${numbers.join(", ")})`,
  ];
  if (enacted === undefined) return h("p", {}, "Intends ", intention, " next.");
  const outcome = [
    run.vocabulary.chips([enacted]),
    Number.isFinite(value) && `, of value ${figures(value)}`,
    ".",
  ];
  if (!intention) return h("p", {}, "Enacted ", outcome);
  const steered = run.facts.steered?.includes(run.step(row));
  const verb = run.failed(row) ? [" but ", h("strong", {}, "enacted ")] : " and enacted ";
  return h(
    "p",
    {},
    "Intended ",
    intention,
    steered ? "; you had the controls and enacted " : verb,
    outcome,
  );
}

/** @param {Run} run @param {number} row @param {Explanation | null} explanation */
function outcomeOf(run, row, explanation) {
  const { sequence = [], progress, level, purpose, route = [], memories = [] } = explanation ?? {};
  const pending = run.enacted(row) === undefined;
  const far = route.length > 0 && `a route of ${placeWidths(route.length)}, `;
  const recalled = memories
    .slice(-MOST_MEMORIES)
    .map(({ label, age }, i) => [
      i ? ", " : "Remembers ",
      run.vocabulary.chips([label]),
      ` ${figures(age)} ${age === 1 ? "step" : "steps"} ago`,
    ]);
  const lines = [
    pending && row > 0 && h("div.muted", {}, stepSentence(run, row - 1)),
    stepSentence(run, row),
    purpose ? h("p.purpose", {}, "Plan: ", far, h("strong", {}, purpose), ".") : null,
    recalled.length > 0 && h("p", {}, recalled, "."),
    sequence.length > 1 &&
      h("p", {}, `In a sequence of level ${level}: `, run.vocabulary.chips(sequence, progress)),
    run.facts.interruptions.includes(run.step(row) - 1) &&
      h("p.muted", {}, "The step before was interrupted."),
  ];
  return h("div.outcome", {}, lines);
}

/**
 * The candidates, the strongest first. Each proposal is one, but where the agent adds up what its
 * different parts give to one sequence.
 * @param {Proposal[]} proposals @param {boolean} addUp
 */
function candidatesOf(proposals, addUp) {
  /** @type {Candidate[]} */
  const candidates = [];
  for (const proposal of proposals) {
    const { labels, source, weight } = proposal;
    const alike = candidates.filter((each) => sameLabels(each.labels, labels));
    const same = addUp
      ? alike.find(({ parts }) => parts.every((part) => part.source !== source))
      : alike.find((each) => each === candidates.at(-1) && corrects(source, each));
    if (same) Object.assign(same, { parts: [...same.parts, proposal], total: same.total + weight });
    else candidates.push({ labels, parts: [proposal], total: weight });
  }
  return candidates.sort((a, b) => b.total - a.total);
}

/**
 * Whether a row adds to the candidate just before it. Without space, eca follows a model's value
 * with its corrections; and version 0.1.0 followed a proposal with its habituation.
 * @param {string} source @param {Candidate} candidate
 */
const corrects = (source, { parts }) =>
  source === "habituation" || (MODELS.includes(parts[0].source) && !MODELS.includes(source));

/** @type {(some: string[], others: string[]) => boolean} */
const sameLabels = (some, others) =>
  some.length === others.length && some.every((label, i) => label === others[i]);

/** @param {Run} run @param {number} row @param {Explanation | null} explanation */
function proposalsOf(run, row, explanation) {
  if (!explanation?.proposals.length) return [h("p.muted", {}, whyNone(run, row, explanation))];
  const { proposals, sequence, progress } = explanation;
  const candidates = candidatesOf(proposals.slice(0, 4 * MOST_PROPOSALS), run.facts.proposalsAddUp);
  const chosen = candidates.find(({ labels }) => sameLabels(labels, sequence));
  const others = candidates.filter((each) => each !== chosen).slice(0, MOST_PROPOSALS);
  const [low, high] = extent([0, ...candidates.map(({ total }) => total)]);
  /** @param {number} weight */
  const percent = (weight) => `${(100 * weight) / (high - low || 1)}%`;
  const rows = [...(chosen ? [chosen] : []), ...others].map(({ labels, parts, total }) => {
    const sources = parts.map(({ source, weight }) =>
      parts.length > 1 ? `${source} ${figures(weight)}` : source,
    );
    const style = `left: ${percent(Math.min(total, 0) - low)}; width: ${percent(Math.abs(total))}; background: ${signColour(total)}`;
    const proposed = [run.vocabulary.chips(labels), " ", h("span.source", {}, sources.join(", "))];
    return [proposed, total, h("div.bar", {}, h("span", { style }))];
  });
  const when = progress > 0 ? ` at step ${figures(run.step(row) - progress)}` : "";
  const element = table([`Proposals${when}, and their sources`, "Total", ""], rows);
  if (chosen) element.querySelector("tbody tr")?.classList.add("chosen");
  const remark = whyNotBest(run, chosen, candidates[0]);
  return remark ? [h("p.remark", {}, remark), element] : [element];
}

/** @param {Run} run @param {Candidate | undefined} chosen @param {Candidate} best */
function whyNotBest(run, chosen, best) {
  if (chosen) {
    const weaker = chosen.total < best.total;
    return (
      weaker && "It passed over a higher total: this agent does not choose by the totals alone."
    );
  }
  return run.facts.proposalsAddUp && best.total <= 0
    ? "No total was above 0, which is that of an action that nothing proposes, so it took such an action."
    : "What it chose is not among the proposals that it listed.";
}

/** @param {Run} run @param {number} row @param {Explanation | null} explanation */
function whyNone(run, row, explanation) {
  if (explanation) return "The agent weighed no proposal at this step.";
  if (run.reasons.thinned(row)) {
    return `This step's reasons were left out of the page. To see them: eca analyze BAG --focus ${run.step(row)}`;
  }
  return run.reasons.recorded(row)
    ? "This step's explanation is malformed."
    : "No decision was recorded for this step.";
}
