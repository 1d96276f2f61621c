// Numbers and points in the plane.

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(from: number, to: number) => number[]} */
export const range = (from, to) =>
  Array.from({ length: Math.max(to - from, 0) }, (_, i) => from + i);

/** @param {Iterable<number>} values @returns {Span} */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/**
 * The index of the last of `count` rising keys that is at most `value`, or 0.
 * @param {number} count @param {(index: number) => number} key @param {number} value
 */
export function lastAtMost(count, key, value) {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(middle) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * Map.groupBy, which older browsers lack.
 * @template T, K @param {Iterable<T>} items @param {(item: T) => K} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** A point that is given in a pose's own frame. @param {Pose} pose @param {Point} point */
export function seenFrom([x, y, yaw], [ahead, left]) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return [x + cos * ahead - sin * left, y + sin * ahead + cos * left];
}

/** The inverse of `seenFrom`. @param {Pose} pose @param {Point} point */
export function relativeTo([x, y, yaw], point) {
  return seenFrom([0, 0, -yaw], [point[0] - x, point[1] - y]);
}

/** @type {(left: number, right: number, low: number, high: number) => Point[]} */
export const box = (left, right, low, high) => [
  [left, low],
  [right, low],
  [right, high],
  [left, high],
];

/** @type {(centre: Point, side: number) => Point[]} */
export const square = ([x, y], side) => box(x - side / 2, x + side / 2, y - side / 2, y + side / 2);

/** The spans in x and y that hold some points. @param {Point[]} points @param {number} margin */
export function boundsOf(points, margin) {
  return [0, 1].map((i) => {
    const [low, high] = extent(points.map((point) => point[i]));
    return [low - margin, high + margin];
  });
}
