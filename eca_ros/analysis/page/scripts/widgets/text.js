// Numbers and names as people read them.

const LARGE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const SMALL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {number} value */
export function figures(value) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const extreme = size >= 1e15 || (size && size < 1e-5);
  const text = extreme ? value.toExponential(2) : (size < 1 ? SMALL : LARGE).format(value + 0);
  return text.replaceAll("-", "−");
}

/** @param {string} name */
export const spoken = (name) => name.replaceAll("_", " ");

/** @param {string} name */
export const titled = (name) => name.charAt(0).toUpperCase() + spoken(name.slice(1));

/** @type {(text: string, most: number) => string} */
export const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/**
 * Lines of at most `most` letters, which break after a blank or an underscore where they can.
 * @param {string} text @param {number} most @returns {string[]}
 */
export function wrap(text, most) {
  const lines = new RegExp(`.{1,${most}}$|.{1,${most - 1}}[ _]|.{1,${most}}`, "gsu");
  return text.match(lines) ?? [""];
}
