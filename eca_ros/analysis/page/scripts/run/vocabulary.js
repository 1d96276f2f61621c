// How interactions look. The turtle's have the symbols of the ECA paper's Figure 7.

import {
  BLUE,
  colourAt,
  faded,
  GREEN,
  GREY,
  INK,
  inkOn,
  ORANGE,
  PURPLE,
  SKY,
  VERMILION,
  WHITE,
  YELLOW,
} from "#page/widgets/colours.js";
import { h } from "#page/widgets/elements.js";
import { figures } from "#page/widgets/text.js";

/** @typedef {Key & { lane: number, size: number, thing?: string }} Look */

const THINGS = new Map([
  ["empty", WHITE],
  ["wall", GREEN],
  ["food", YELLOW],
  ["glass", SKY],
  ["harm", INK],
  ["obstacle", VERMILION],
]);
const FORWARD = { symbol: "triangle-right", size: 1.25 };
/** @type {Map<string, Partial<Look> & { symbol: string }>} */
export const MOVES = new Map([
  ["step", { ...FORWARD, thing: "empty" }],
  ["eat", { ...FORWARD, thing: "food" }],
  ["hurt", { ...FORWARD, thing: "harm" }],
  ["bump", { ...FORWARD, thing: "obstacle" }],
  ["turn_left", { name: "turn", symbol: "circle", lane: 0.45 }],
  ["turn_right", { name: "turn", symbol: "circle", lane: -0.45 }],
]);
export const GAME_COLOURS = new Map([
  ["hit", BLUE],
  ["covered", BLUE],
  ["miss", VERMILION],
  ["failed", VERMILION],
  ["pass", GREY],
  ["wait", GREY],
]);
const MOST_CHIPS = 64;

/** @param {string} label @returns {Look | undefined} */
export function turtleGlyph(label) {
  const [, side, thing] = /^feel_(left|front|right)_(\S+)$/.exec(label) ?? [];
  const lane = 1 - ["left", "front", "right"].indexOf(side);
  const glyph = side ? { name: `feel ${thing}`, thing, symbol: "square", lane } : MOVES.get(label);
  const color = THINGS.get(glyph?.thing ?? "") ?? PURPLE;
  return glyph && { name: label, lane: 0, size: 1, color, ...glyph };
}

export class Vocabulary {
  /** @param {string[]} labels */
  constructor(labels) {
    this.codes = new Map(labels.map((label, code) => [label, code]));
    const all = new Set(labels);
    this.turtle =
      labels.filter(turtleGlyph).length > labels.length / 2 ||
      ["step", "bump", "feel_front_wall"].every((label) => all.has(label));
  }

  /** A bundle lists a composite as its labels, joined by spaces. @param {string} member */
  parts(member) {
    const parts = member.split(" ");
    return !this.codes.has(member) && parts.every((part) => this.codes.has(part))
      ? parts
      : [member];
  }

  /** @param {string} label @returns {Look} */
  glyph(label) {
    const code = this.codes.get(label);
    const color = GAME_COLOURS.get(label) ?? (code === undefined ? GREY : colourAt(code));
    const symbol = this.turtle ? "diamond" : "square";
    return (this.turtle && turtleGlyph(label)) || { name: label, symbol, lane: 0, size: 1, color };
  }

  /**
   * A bundle's name and colour: those of the thing that affords its members, if the labels say.
   * @param {string[]} members @param {number} index
   */
  phenomenon(members, index) {
    const things = new Set(members.map((member) => this.turtle && turtleGlyph(member)?.thing));
    // A bump says only that something is in the way; the feelings say what.
    if (things.has("obstacle") && things.has("empty") && !members.includes("step")) {
      things.delete("empty");
      things.add("glass");
    }
    if (things.has("wall") || things.has("glass")) things.delete("obstacle");
    const name = [...things].filter(Boolean).sort().join(" + ");
    if (name) return { name, color: THINGS.get(name) ?? ORANGE };
    return { name: `bundle ${index + 1}`, color: this.turtle ? PURPLE : colourAt(index) };
  }

  /** The thing that a place evokes. @param {{ bundle: number }} place @param {string[][]} bundles */
  content({ bundle }, bundles) {
    return Array.isArray(bundles[bundle]) ? this.phenomenon(bundles[bundle], bundle) : null;
  }

  /** @param {string[]} labels */
  chips(labels, progress = NaN) {
    const chips = labels.slice(0, MOST_CHIPS).map((label, i) => {
      const className = i < progress ? "done" : i === progress ? "now" : "";
      const style = `background: ${faded(this.glyph(label).color, 0.3)}`;
      return h("span.chip", { className, style }, this.parts(label).join(" › "));
    });
    const more = labels.length - MOST_CHIPS;
    return h("span.chips", {}, chips, more > 0 && `and ${figures(more)} more`);
  }
}

/** Each colour also shows its number, as not everyone can tell seven apart. @param {number[]} colours */
export function stripes(colours) {
  const each = colours.map((colour) => {
    const style = `background: ${colourAt(colour)}; color: ${inkOn(colour)}`;
    return h("span", { style }, String(colour));
  });
  return h("span.stripes", {}, each);
}
