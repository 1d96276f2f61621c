// The page's elements. Text only ever enters the page as a text node.

import { figures } from "#page/widgets/text.js";

/**
 * An element such as `p.note`. Children may be nested lists; null and false are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} tag @param {object} properties @param {...Json} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(/** @type {Tag} */ (name)), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter((child) => child !== null && child !== false));
  return element;
}

/** @param {string} tag @param {object} attributes @param {...(Node | string)} children */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** An element of the page's template. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Leaves the page alone where the text is the same. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} text */
export const note = (text) => h("p.note", {}, text);

/** @param {string} text @param {() => unknown} onclick */
export const button = (text, onclick, title = "") =>
  h("button", { onclick, title, type: "button" }, text);

/** Disable a control and say why, or enable it. @param {Json} control @param {string} reason */
export function disable(control, reason) {
  control.dataset.title ??= control.title;
  control.disabled = Boolean(reason);
  control.title = reason || control.dataset.title;
}

/** @param {Element} parent @param {string} title */
export function card(parent, title, caption = "") {
  const element = h("section.card", {}, h("header", {}, h("h2", {}, title)));
  if (caption) element.append(h("p.caption", {}, caption));
  return parent.appendChild(element);
}

/** Cells are numbers, text or elements. @param {string[]} header @param {Json[][]} rows */
export function table(header, rows) {
  const classes = header.map((_, i) =>
    rows.some((row) => typeof row[i] === "number") ? "number" : "",
  );
  /** @type {(tag: "td" | "th", values: Json[]) => HTMLElement} */
  const cells = (tag, values) =>
    h(
      "tr",
      {},
      values.map((value, i) =>
        h(
          tag,
          { className: classes[i] },
          typeof value === "number" ? figures(value) : (value ?? "–"),
        ),
      ),
    );
  const body = h(
    "tbody",
    {},
    rows.map((row) => cells("td", row)),
  );
  return h("div.scroll", {}, h("table", {}, h("thead", {}, cells("th", header)), body));
}

/** @param {string} title @param {Json[]} facts @param {Json[][]} tiles name, value and remark */
export function heading(title, facts, tiles = []) {
  const scores = tiles.map(([name, value, remark]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, value, remark ? h("small", {}, remark) : null)),
  );
  const text = [h("h1", {}, title), h("p.muted", {}, facts.filter(Boolean).join(" · "))];
  return h("header.heading", {}, h("div", {}, text), h("dl.tiles", {}, scores));
}

/**
 * A part that fails on what a bag holds says so, and leaves the rest of the page working.
 * @param {Element} parent @param {string} name @param {() => unknown} draw
 */
export async function guarded(parent, name, draw) {
  try {
    await draw();
  } catch (error) {
    const text = `${name} could not be drawn: ${error instanceof Error ? error.message : error}`;
    if (!parent.textContent.includes(text)) parent.append(h("p.note.failure", {}, text));
  }
}

/** Save a file in the browser's downloads. @param {string} name @param {Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Let the page answer its user before work goes on. */
export const breathe = () => new Promise((resolve) => setTimeout(resolve));
