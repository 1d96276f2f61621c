// A run's data, or a stretch of it. A row is one interaction.

import { packedReasons } from "#page/run/reasons.js";
import { Vocabulary } from "#page/run/vocabulary.js";
import { lastAtMost, range, seenFrom } from "#page/widgets/numbers.js";
import { unpackColumns, unpackJson } from "#page/widgets/unpack.js";

export class Run {
  /**
   * @param {Json} facts What `content.run_facts` gives.
   * @param {Columns} columns @param {Reasons} reasons @param {Stream | null} stream
   */
  constructor(facts, columns, reasons, stream) {
    /** Whatever has no field of its own here. */
    this.facts = facts;
    this.columns = columns;
    this.reasons = reasons;
    this.stream = stream;
    this.summary = facts.summary;
    /** @type {string[]} */
    this.labels = facts.labels;
    /** @type {number} */
    this.placeSize = facts.placeSize;
    /** @type {Scene[]} */
    this.scenes = facts.scenes;
    /** @type {PlaceMap[]} */
    this.placeMaps = facts.placeMaps;
    this.length = columns.step.length;
    this.vocabulary = new Vocabulary(facts.labels);
    this.hasPoses = Number.isFinite(columns.x[0]);
  }

  /** @param {Json} packed What `content.run_content` gives. */
  static async unpack(packed) {
    const [facts, columns, reasons, stream] = await Promise.all([
      unpackJson(packed.facts),
      unpackColumns(packed.columns),
      packedReasons(packed.reasons, packed.reason),
      packed.stream && unpackColumns(packed.stream),
    ]);
    return new Run(facts, columns, reasons, stream && { first: 0, ...stream });
  }

  /** @param {number} row */
  step(row) {
    return this.columns.step[row];
  }

  /** @param {number} step */
  rowAt(step) {
    return lastAtMost(this.length, (row) => this.step(row), step);
  }

  /** Undefined for a live agent's last row, which it has only intended. @param {number} row */
  enacted(row) {
    return this.labels[this.columns.enacted[row]];
  }

  /** @param {number} row */
  intended(row) {
    return this.labels[this.columns.intended[row]];
  }

  /** @param {number} row */
  failed(row) {
    const [intended, enacted] = [this.columns.intended[row], this.columns.enacted[row]];
    return this.facts.expects && Math.abs(intended - enacted) > 0;
  }

  /** @param {number} row */
  arguments(row) {
    return range(1, 17)
      .map((n) => this.columns[`argument_${n}`]?.[row])
      .filter(Number.isFinite);
  }

  /** The pose in which a row ended; row -1 gives the start. @param {number} row @returns {Pose} */
  pose(row) {
    const { x, y, yaw } = this.columns;
    return row < 0 ? this.facts.start : [x[row], y[row], yaw[row]];
  }

  /** Where a row's interaction took place, in the frame of the poses. @param {number} row */
  position(row) {
    const { position_x: ahead, position_y: left } = this.columns;
    return seenFrom(this.pose(row - 1), [ahead[row], left[row]]);
  }

  /** The scene in which a row was chosen. @param {number} row */
  scene(row) {
    const scene = this.#before(this.scenes, row);
    return this.facts.truePoses && scene?.rows.length ? scene : null;
  }

  /** The rows, from and to, that were chosen among the same walls as this one. @param {number} row */
  amongSameWalls(row) {
    const since = this.scene(row)?.since ?? -Infinity;
    const until = this.scenes.find((scene) => scene.since > since && this.scene(row))?.since;
    /** @param {number} step */
    const after = (step) => (step < this.step(0) ? 0 : this.rowAt(step) + 1);
    return [after(since), after(until ?? Infinity)];
  }

  /** The newest record of the remembered places that a row can have drawn on. @param {number} row */
  placeMap(row) {
    const map = this.#before(this.placeMaps, row);
    return map?.step < this.step(row) ? map : null;
  }

  /** @template {{ step: number }} T @param {T[]} records @param {number} row */
  #before(records, row) {
    return records[lastAtMost(records.length, (i) => records[i].step, this.step(row) - 1)];
  }
}
