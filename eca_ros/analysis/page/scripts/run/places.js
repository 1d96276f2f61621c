// Space from the inside: the places around the body, and the lasting memory of places.

import { drawBody, drawPlan } from "#page/run/scene.js";
import { FAINT, faded, INK, MUTED, signColour, WHITE } from "#page/widgets/colours.js";
import { MapFigure, placeWidths } from "#page/widgets/map.js";
import { boundsOf, extent, seenFrom, square } from "#page/widgets/numbers.js";
import { figures } from "#page/widgets/text.js";
import { asNumber, asText, list, recordsOf, words } from "#page/widgets/unpack.js";

const MOST_PLACES = 4000;
const MOST_VALUE_KEYS = 5;
const RECENT = 12;
const UPRIGHT = [0, 0, Math.PI / 2];
/** The map turns in steps of this angle, so that errors of odometry do not shake it. */
const TURN = Math.PI / 6;

/** The paper's spatial memory, which moves with the body. @type {PanelMaker} */
export function spatialMemoryPanel(parent) {
  const figure = new MapFigure(
    parent,
    "Spatial memory",
    "Forward is up; places fade with age.",
    250,
  );
  return async (run, row) => {
    const { places = [], bundles = [] } = (await run.reasons.at(row)) ?? {};
    const oldestFirst = places.slice(0, MOST_PLACES).sort((a, b) => b.age - a.age);
    const oldest = Math.max(oldestFirst[0]?.age ?? 0, 10);
    const [, farthest] = extent(oldestFirst.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));
    const reach = Math.max(3, Math.round(farthest)) + 0.55;
    const marks = oldestFirst.map((place) => {
      const content = run.vocabulary.content(place, bundles);
      return {
        at: seenFrom(UPRIGHT, [place.x, place.y]),
        opacity: 1 - (0.7 * place.age) / oldest,
        hint: `${place.label}, age ${place.age}${content ? `, evokes ${content.name}` : ""}`,
        glyph: run.vocabulary.glyph(place.label),
        content,
      };
    });
    const discs = new Map(
      marks
        .filter(({ content }) => content)
        .map((mark) => [String(mark.at.map((n) => Math.round(2 * n))), mark]),
    );
    figure.moment = `step ${figures(run.step(row))}`;
    figure.draw({
      bounds: boundsOf([[0, 0]], reach),
      focus: [0, 0],
      unit: placeWidths,
      draw(pen) {
        for (const { at, opacity, hint, content } of discs.values()) {
          const disc = { symbol: "circle", edge: MUTED, size: 0.9 * pen.scale, opacity };
          if (content)
            pen.mark(
              at,
              `evokes ${content.name}`,
              { ...disc, color: faded(content.color, 0.6) },
              hint,
            );
        }
        for (const { at, opacity, hint, glyph } of marks) {
          pen.mark(at, glyph.name, { ...glyph, size: 0.3 * pen.scale, opacity }, hint);
        }
        drawBody(pen, UPRIGHT, 1);
      },
    });
  };
}

/** @param {PlaceMap | null} map @param {Vocabulary} vocabulary */
function readPlaces(map, vocabulary) {
  const bundles = list(map?.bundles).map(words);
  const things = bundles.map((members, index) => vocabulary.phenomenon(members, index));
  const places = recordsOf(map?.places).map(({ x, y, bundle, label, value }) => {
    const thing = things[asNumber(bundle)] ?? (label ? vocabulary.glyph(asText(label)) : null);
    return { point: [asNumber(x), asNumber(y)], value: asNumber(value), thing };
  });
  return places.filter(({ point }) => Number.isFinite(point[0] + point[1])).slice(0, MOST_PLACES);
}

/**
 * Each place is a tile, coloured by its value, with a dot for any thing that is there.
 * @param {Pen} pen @param {ReturnType<typeof readPlaces>} places @param {Pose} frame
 */
function drawPlaces(pen, places, frame) {
  const [low, high] = extent(places.map(({ value }) => value));
  const squares = places.every(({ point }) =>
    seenFrom(frame, point).every((n) => Math.abs(n - Math.round(n)) < 0.1),
  );
  const [symbol, size] = squares ? ["square", 1.05] : ["circle", 0.96];
  const largest = Math.max(-low, high);
  /** @param {number} value */
  const tile = (value) => {
    const strength = 0.1 + 0.5 * Math.sqrt(Math.abs(value) / largest || 0);
    const color = Number.isFinite(value) ? faded(signColour(value), strength) : FAINT;
    return { symbol, color, edgeWidth: 0 };
  };
  const values = [...new Set(places.map(({ value }) => value))].filter(Number.isFinite);
  const keyed = values.length > MOST_VALUE_KEYS ? [low, high] : values.sort((a, b) => a - b);
  for (const value of keyed) pen.keys.push({ ...tile(value), name: `value ${figures(value)}` });
  for (const { point, value, thing } of places) {
    const at = seenFrom(frame, point);
    const hint = `${thing?.name ?? "A place"}, of value ${figures(value)}`;
    pen.mark(
      at,
      Number.isFinite(value) ? "" : "no value",
      { ...tile(value), size: size * pen.scale },
      hint,
    );
    drawThing(pen, at, thing, hint);
  }
}

/**
 * Empty floor has no dot, so that its value shows.
 * @param {Pen} pen @param {Point} at @param {{ name: string, color: string } | null} thing @param {string} hint
 */
function drawThing(pen, at, thing, hint) {
  const dot = { symbol: "circle", size: 0.62 * pen.scale, edge: MUTED, edgeWidth: 0.6 };
  if (thing && thing.color !== WHITE)
    pen.mark(at, thing.name, { ...dot, color: thing.color }, hint);
}

/** The memory of places, turned to lie as the world does. @type {PanelMaker} */
export function placesPanel(parent) {
  const figure = new MapFigure(parent, "Remembered places", " ", 250);
  return async (run, row) => {
    const {
      pose: believed,
      route = [],
      places: near = [],
      bundles = [],
    } = (await run.reasons.at(row)) ?? {};
    const map = run.placeMap(row);
    const places = readPlaces(map, run.vocabulary);
    const yaw = Math.round((run.pose(row - 1)[2] - (believed?.[2] ?? NaN)) / TURN) || 0;
    const frame = [0, 0, (((yaw % 12) + 12) % 12) * TURN];
    const pose = believed ? [...seenFrom(frame, believed), believed[2] + frame[2]] : null;
    const plan = route.map((place) => seenFrom(frame, place));
    const points = [...places.map(({ point }) => seenFrom(frame, point)), ...plan];
    figure.moment = `step ${figures(run.step(row))}`;
    figure.setCaption(
      map
        ? `${figures(places.length)} places, as they were after step ${figures(map.step)}.`
        : "None yet.",
    );
    figure.draw({
      bounds: boundsOf([...points, ...square(pose ?? points[0] ?? [0, 0], 2)], 0.6),
      focus: pose ?? [0, 0],
      unit: placeWidths,
      basis: [JSON.stringify(places), frame[2]],
      ground: (pen) => drawPlaces(pen, places, frame),
      draw(pen) {
        if (!pose) return;
        // What it met in the last steps shapes the plan before the record of its places has it.
        for (const place of near.filter(({ age }) => age < RECENT)) {
          const thing = run.vocabulary.content(place, bundles);
          drawThing(pen, seenFrom(pose, [place.x, place.y]), thing, `${place.label}, just now`);
        }
        drawPlan(pen, [pose, ...plan], 1);
        drawBody(pen, pose, 1, "where it believes it is", INK);
      },
    });
  };
}
