// Reads what packing.py wrote, and data whose shape nobody vouches for.

import { byId } from "#page/widgets/elements.js";

/** @param {string} text */
async function inflate(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {string} text */
export async function inflateText(text) {
  return new TextDecoder().decode(await inflate(text));
}

/** @param {{ $json: string }} packed */
export async function unpackJson(packed) {
  return JSON.parse(await inflateText(packed.$json));
}

/** @param {{ $numbers: string, width: string }} packed */
export async function unpackNumbers(packed) {
  const planes = await inflate(packed.$numbers);
  const width = Number(packed.width);
  const count = planes.length / width;
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0; plane < width; plane++) {
    for (let i = 0; i < count; i++) bytes[i * width + plane] = planes[plane * count + i];
  }
  return new (width === 4 ? Float32Array : Float64Array)(bytes.buffer);
}

/** @param {Record<string, Json>} packed */
export async function unpackColumns(packed) {
  const columns = await Promise.all(Object.values(packed).map(unpackNumbers));
  return Object.fromEntries(Object.keys(packed).map((name, i) => [name, columns[i]]));
}

/** The data that `document.render` was given. */
export const pageData = () => JSON.parse(byId("data").textContent);

/** @type {(value: unknown) => Json[]} */
export const list = (value) => (Array.isArray(value) ? value : []);
/** @type {(value: unknown) => Json[][]} */
export const rowsOf = (value) => list(value).filter(Array.isArray);
/** @type {(value: unknown) => Json[]} */
export const recordsOf = (value) => list(value).filter((item) => item?.constructor === Object);
/** @param {unknown} value */
export const asText = (value) =>
  typeof value === "object" ? JSON.stringify(value) : String(value);
/** @param {unknown} value */
export const asNumber = (value) => (typeof value === "number" ? value : NaN);
/** @param {unknown} value */
export const words = (value) => list(value).map(asText);
