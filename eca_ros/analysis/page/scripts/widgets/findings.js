// Verdicts on a robot's health.

import { h, table } from "#page/widgets/elements.js";

/** @param {{ level: string, subject: string, text: string, fix?: string }[]} findings */
export function findingsTable(findings) {
  const rows = findings.map(({ level, subject, text, fix }) => [
    h("span.chip", { className: level }, level),
    h("div", {}, h("strong", {}, subject), ": ", text, fix ? h("p.muted", {}, fix) : null),
  ]);
  return table(["", "Finding"], rows);
}
