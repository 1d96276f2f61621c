// Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.

export const BLUE = "#0072b2";
export const ORANGE = "#e69f00";
export const GREEN = "#009e73";
export const PURPLE = "#cc79a7";
export const SKY = "#56b4e9";
export const VERMILION = "#d55e00";
export const YELLOW = "#f0e442";
export const INK = "#1d2630";
export const MUTED = "#5b6773";
export const GREY = "#aab3bc";
export const FAINT = "#e9edf0";
export const WHITE = "#ffffff";

const PALETTE = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW, INK];

/** @param {number} index */
export const colourAt = (index) => PALETTE[Math.abs(Math.trunc(index) || 0) % PALETTE.length];

/** The colour of text that stands on `colourAt(index)`. @param {number} index */
export const inkOn = (index) =>
  [BLUE, GREEN, VERMILION, INK].includes(colourAt(index)) ? WHITE : INK;

/** @param {number} value */
export const signColour = (value) => (value < 0 ? VERMILION : value > 0 ? BLUE : GREY);

/** Keys for the signs among `values`. @param {number[]} values @param {string} symbol */
export function signKeys(values, symbol) {
  return Object.entries({ positive: 1, zero: 0, negative: -1 })
    .filter(([, sign]) => values.some((value) => Math.sign(value) === sign))
    .map(([name, sign]) => ({
      name: `${name} value`,
      symbol,
      color: signColour(sign),
      edgeWidth: 0,
    }));
}

/** @param {string} colour @param {number} alpha */
export function faded(colour, alpha) {
  const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return `rgba(${channels.join(",")},${alpha})`;
}
