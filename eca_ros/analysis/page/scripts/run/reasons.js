// Explanations, which are parsed only when they are asked for.

import {
  asNumber,
  asText,
  inflateText,
  list,
  rowsOf,
  unpackNumbers,
  words,
} from "#page/widgets/unpack.js";

const CACHED_BLOCKS = 16;
const NOT_FINITE = /("(?:[^"\\]|\\.)*")|-?Infinity|NaN/g;

/**
 * Every field in its expected shape, or null: a bag may hold anything.
 * @param {string} text @returns {Explanation | null}
 */
function parseExplanation(text) {
  try {
    const data = JSON.parse(text.replace(NOT_FINITE, (_, string) => string ?? "null"));
    const pose = list(data.pose).map(asNumber);
    return {
      proposals: rowsOf(data.proposals).map(([labels, source, weight]) => ({
        labels: words(labels),
        source: asText(source),
        weight: asNumber(weight),
      })),
      sequence: words(data.sequence),
      progress: asNumber(data.progress),
      level: asNumber(data.level),
      places: rowsOf(data.places).map(([x, y, age, label, bundle]) => ({
        x: asNumber(x),
        y: asNumber(y),
        age: asNumber(age) || 0,
        label: asText(label),
        bundle: asNumber(bundle),
      })),
      bundles: list(data.bundles).map(words),
      pose: pose.length === 3 && pose.every(Number.isFinite) ? pose : null,
      route: rowsOf(data.route).map(([x, y]) => [asNumber(x), asNumber(y)]),
      memories: rowsOf(data.memories).map(([label, age]) => ({
        label: asText(label),
        age: asNumber(age),
      })),
      purpose: asText(data.purpose ?? ""),
    };
  } catch {
    return null;
  }
}

/** @param {(string | null)[]} texts one for each row @returns {Reasons} */
export function listedReasons(texts) {
  /** @type {Map<number, Explanation | null>} */
  const parsed = new Map();
  return {
    async at(row) {
      if (!parsed.has(row)) parsed.set(row, parseExplanation(texts[row] ?? ""));
      return parsed.get(row) ?? null;
    },
    recorded: (row) => Boolean(texts[row]),
    thinned: () => false,
  };
}

/**
 * The compressed blocks of `runs/reasons.py`.
 * @param {{ block: number, blocks: Record<number, string> }} packed
 * @param {Json} differences From each row's index among the explanations to the next.
 * @returns {Promise<Reasons>}
 */
export async function packedReasons({ block, blocks }, differences) {
  const indices = await unpackNumbers(differences);
  for (let row = 1; row < indices.length; row++) indices[row] += indices[row - 1];
  /** @type {Map<number, Promise<Reasons>>} */
  const cache = new Map();
  /** @param {number} row */
  const blockOf = (row) => Math.floor(indices[row] / block);
  return {
    async at(row) {
      const number = blockOf(row);
      if (!blocks[number]) return null;
      const read = cache.get(number) ?? readBlock(blocks[number]);
      cache.set(number, read);
      if (cache.size > CACHED_BLOCKS) cache.delete([...cache.keys()][0]);
      return (await read).at(indices[row] % block);
    },
    recorded: (row) => indices[row] >= 0,
    thinned: (row) => indices[row] >= 0 && !blocks[blockOf(row)],
  };
}

/** @param {string} packed */
async function readBlock(packed) {
  const [order, ...texts] = (await inflateText(packed)).split("\n");
  return listedReasons(list(JSON.parse(order)).map((index) => texts[index]));
}
