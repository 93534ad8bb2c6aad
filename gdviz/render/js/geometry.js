// Where marks are, in units of their panel: 0 at the low end of an axis and 1 at the high end.

/** @import {Affine, Axis, Conventions, FrameTable, Mark, Moment, Panel} from "./types.js" */

export const CONVENTIONS = /** @type {Conventions} */ ({}); // filled from the first scene

/**
 * @param {Axis} axis
 * @returns {(value: number) => number}
 */
export function scaleOf({ span: [low, high], scale }) {
  if (scale === "linear") return (value) => (value - low) / (high - low);
  const [from, width] = [Math.log(low), Math.log(high) - Math.log(low)];
  return (value) => (Math.log(value) - from) / width;
}

/**
 * The inverse of `scaleOf`.
 * @param {Axis} axis
 * @param {number} place
 */
export function valueOn({ span: [low, high], scale }, place) {
  return scale === "linear" ? low + place * (high - low) : low * (high / low) ** place;
}

/**
 * The backdrop, and what is painted over it in each frame. A field may lie under data.
 * @param {Panel} panel
 */
export function layersOf({ marks }) {
  const first = marks.findIndex((mark) => mark.reading) >>> 0;
  const over = marks.map(
    (mark, i) =>
      i >= first ||
      mark.secret ||
      mark.coordinates.some(({ terms }) => Object.keys(terms).length > 0),
  );
  return [marks.filter((_, i) => !over[i]), marks.filter((_, i) => over[i])];
}

/**
 * All the numbers of a wide column.
 * @param {FrameTable} table
 * @param {string} name
 * @param {Moment} moment
 */
export function numbersOf({ columns, frames }, name, { frame, ahead }) {
  const [all, wide] = [columns[name], columns[name].length / frames];
  const now = all.subarray(frame * wide, (frame + 1) * wide);
  return ahead ? now.map((value, i) => value + ahead * (all[(frame + 1) * wide + i] - value)) : now;
}

/**
 * @param {Mark} mark
 * @param {Axis[]} axes
 * @param {FrameTable | undefined} table
 * @param {Moment} moment
 * @returns {Float64Array[]} Three rows; on a flat panel the third is zero.
 */
export function verticesOf(mark, axes, table, { end, frame, focus, ahead }) {
  const columnOf = (/** @type {string} */ name) => table?.columns[name.replace("@", "")] ?? [];
  const width = (/** @type {string} */ name) => columnOf(name).length / (table?.frames ?? 1);
  const travels = ahead > 0 && mark.kind === "line" && end + 1 < mark.trail;
  const length = (/** @type {Affine} */ { base, terms }) =>
    Math.max(
      base.length,
      ...Object.entries(terms).flatMap(([name, by]) => [by.length, width(name)]),
    );
  const count = mark.trail
    ? Math.min(end + 1, mark.trail) + Number(travels)
    : Math.max(...mark.coordinates.map(length));

  return [0, 1, 2].map((dimension) => {
    const row = new Float64Array(count);
    if (dimension >= axes.length) return row;
    const { base, terms } = mark.coordinates[dimension];
    if (base.length > 1) row.set(base);
    else row.fill(base[0]);
    for (const [name, by] of Object.entries(terms)) {
      const [values, wide, explained] = [columnOf(name), width(name), name[0] === "@"];
      const first = mark.trail ? 0 : (explained ? focus : frame) * wide;
      const [next, nextBy] = [mark.trail || wide > 1 ? 1 : 0, by.length > 1 ? 1 : 0];
      for (let i = 0; i < count; i++) row[i] += values[first + i * next] * by[i * nextBy];
      if (travels) row[end + 1] -= (1 - ahead) * (values[end + 1] - values[end]) * by[0];
      for (let i = 0; ahead && !mark.trail && !explained && i < count; i++) {
        const [now, then] = [values[first + i * next], values[first + wide + i * next]];
        row[i] += ahead * (then - now || 0) * by[i * nextBy];
      }
    }
    return row.map(scaleOf(axes[dimension]));
  });
}

/**
 * @param {Float64Array[]} at
 * @param {number} i
 * @param {number} [slack]
 */
export function isInside(at, i, slack = CONVENTIONS.slack) {
  return at.every((row) => row[i] >= -slack && row[i] <= 1 + slack);
}

/**
 * The part of the segment from vertex i to the next that is in the panel.
 * @param {Float64Array[]} at
 * @param {number} i
 * @returns {[number, number] | null} Where it enters and leaves, as shares of its length.
 */
export function visiblePart(at, i) {
  const { slack } = CONVENTIONS;
  let [enter, leave] = [0, 1];
  for (const row of at) {
    const run = row[i + 1] - row[i];
    const [a, b] = [(-slack - row[i]) / run, (1 + slack - row[i]) / run];
    enter = Math.max(enter, Math.min(a, b));
    leave = Math.min(leave, Math.max(a, b));
  }
  return enter <= leave ? [enter, leave] : null;
}
