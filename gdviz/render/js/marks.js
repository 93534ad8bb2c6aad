// Paints each kind of mark.

import { CONVENTIONS, isInside, visiblePart } from "./geometry.js";

/** @import {Look, Mark, Projection, Tag} from "./types.js" */
/** @typedef {(pen: CanvasRenderingContext2D, mark: Mark, at: Float64Array[], to: Projection, look: Look) => void} Painter */

/**
 * The canvas position of vertex i, or of a point a share of the way to the next vertex.
 * @param {Float64Array[]} at
 * @param {number} i
 * @param {Projection} to
 * @returns {[number, number]}
 */
function place(at, i, to, share = 0) {
  const [u, v, w] = at.map((row) => (share ? row[i] + share * (row[i + 1] - row[i]) : row[i]));
  return [to.x(u, v, w), to.y(u, v, w)];
}

/**
 * An arrowhead with its tip at (x, y).
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} tip
 * @param {number} angle
 * @param {number} size
 * @param {number} spread
 */
function wedge(pen, [x, y], angle, size, spread) {
  pen.beginPath();
  pen.moveTo(x, y);
  for (const [side, length] of [
    [angle - spread, size],
    [angle, 0.72 * size],
    [angle + spread, size],
  ]) {
    pen.lineTo(x - length * Math.cos(side), y - length * Math.sin(side));
  }
  pen.closePath();
}

/** @type {Painter} */
function strokeLine(pen, mark, at, to, { unit }) {
  if (mark.dashed) pen.setLineDash([5 * unit, 4 * unit]);
  const drawn = new Set();
  let [x, y, down] = [0, 0, false];
  pen.beginPath();
  for (let i = 0; i + 1 < at[0].length; i++) {
    const part = visiblePart(at, i);
    if (!part) {
      down = false;
      continue;
    }
    if (!down || part[0] > 0) {
      [x, y] = place(at, i, to, part[0]);
      pen.moveTo(x, y);
    }
    down = true;
    const [nextX, nextY] = place(at, i, to, part[1]);
    const length = Math.abs(nextX - x) + Math.abs(nextY - y);
    if (length < 0.4) continue;
    if (mark.trail && length > 20) {
      // A path that crosses itself is slow to fill without a GPU, so stroke each swing alone,
      // and only once however often it is repeated.
      const key = Math.round(x + nextX) * 1e8 + Math.round(y + nextY) * 1e4 + Math.round(length);
      if (!drawn.has(key)) pen.lineTo(nextX, nextY);
      drawn.add(key);
      pen.stroke();
      pen.beginPath();
      pen.moveTo(nextX, nextY);
    } else {
      pen.lineTo(nextX, nextY);
    }
    [x, y] = [nextX, nextY];
  }
  pen.stroke();
  pen.setLineDash([]);
}

/** @type {Painter} */
function paintLine(pen, mark, at, to, look) {
  if (!to.ground) return strokeLine(pen, mark, at, to, look);
  const [seen, unseen] = to.ground.drape(at);
  const pens = { paper: mark.size + 2 * CONVENTIONS.halo, [mark.colour]: mark.size };
  for (const part of [unseen, seen]) {
    pen.globalAlpha = part === seen ? 1 : CONVENTIONS.hidden;
    for (const [colour, size] of Object.entries(pens)) {
      [pen.strokeStyle, pen.lineWidth] = [look.colours[colour], size * look.unit];
      strokeLine(pen, mark, part, to, look);
    }
  }
}

/** @type {Painter} */
function paintArrow(pen, mark, at, to, { unit }) {
  const part = visiblePart(at, 0);
  const whole = Math.hypot(at[0][1] - at[0][0], at[1][1] - at[1][0]);
  if (!part || whole * (part[1] - part[0]) < CONVENTIONS.shortest) return;
  const [[x, y], tip] = part.map((share) => place(at, 0, to, share));
  const [length, angle] = [Math.hypot(tip[0] - x, tip[1] - y), Math.atan2(tip[1] - y, tip[0] - x)];
  const head = Math.min(length, 5 * mark.size * unit);
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(tip[0] - 0.6 * head * Math.cos(angle), tip[1] - 0.6 * head * Math.sin(angle));
  pen.stroke();
  wedge(pen, tip, angle, head, 0.4);
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Mark} mark
 * @param {number[]} centre
 * @param {Look} look
 */
function paintSymbol(pen, mark, [x, y], { unit }) {
  const radius = mark.size * unit;
  pen.beginPath();
  if (mark.symbol === "star") {
    for (let corner = 0; corner < 10; corner++) {
      const [length, angle] = [corner % 2 ? 0.45 * radius : radius, (corner * Math.PI) / 5];
      pen.lineTo(x + length * Math.sin(angle), y - length * Math.cos(angle));
    }
    pen.closePath();
  } else if (mark.symbol === "square") {
    pen.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  } else {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  pen.lineWidth = Math.min(CONVENTIONS.halo, mark.size / 3) * unit;
  if (mark.edge === "paper") pen.lineWidth = 1 / devicePixelRatio; // hundreds must be quick
  if (mark.symbol !== "ring") pen.fill();
  if (mark.symbol === "ring" || mark.pinned || mark.edge) pen.stroke();
}

/** @type {Painter} */
function paintPoints(pen, mark, at, to, look) {
  if (mark.pinned || mark.edge) pen.strokeStyle = look.colours[mark.edge ?? "paper"];
  for (let i = 0; i < at[0].length; i++) {
    if (isInside(at, i)) {
      if (to.ground)
        pen.globalAlpha = to.ground.hides(at[0][i], at[1][i], at[2][i]) ? CONVENTIONS.hidden : 1;
      paintSymbol(pen, mark, place(at, i, to), look);
    } else if (mark.pinned && !at.some((row) => Number.isNaN(row[i]))) {
      // Off the chart: a wedge at the edge points the way.
      const held = (/** @type {number} */ slack) =>
        place(
          at.map((row) => Float64Array.of(Math.min(1 + slack, Math.max(-slack, row[i])))),
          0,
          to,
        );
      const [[x, y], [outX, outY]] = [held(0), held(0.01)];
      wedge(
        pen,
        [x, Math.max(y, to.box[1])],
        Math.atan2(outY - y, outX - x),
        CONVENTIONS.wedge * look.unit,
        0.42,
      );
      pen.lineWidth = 2.5 * look.unit;
      pen.stroke();
      pen.fill();
    }
  }
}

/** @type {Painter} */
function paintArea(pen, mark, at, to, { colours }) {
  let down = false;
  pen.beginPath();
  for (let i = 0; i < at[0].length; i++) {
    const gap = Number.isNaN(at[0][i]);
    if (!gap && !isInside(at, i, CONVENTIONS.spill)) return;
    if (!gap) pen[down ? "lineTo" : "moveTo"](...place(at, i, to));
    down = !gap;
  }
  pen.fill();
  if (mark.edge) {
    pen.strokeStyle = colours[mark.edge];
    // No wider than a pixel of the screen, which is several times quicker to stroke.
    pen.lineWidth = Math.min(pen.lineWidth, 1 / devicePixelRatio);
    pen.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number[]} place
 * @param {string} halo
 * @param {Look} look
 */
function letter(pen, text, [x, y], halo, { colours, unit }) {
  [pen.strokeStyle, pen.lineWidth] = [colours[halo], 3 * unit];
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** @type {Painter} */
function paintText(pen, mark, at, to, look) {
  if (!isInside(at, 0) || to.box[3] < mark.room * look.unit) return;
  const [[x, y], [nextX, nextY]] = [0, at[0].length - 1].map((i) => place(at, i, to));
  const [right, up] = mark.offset.map((pixels) => pixels * look.unit);
  // Words that follow a moving point change sides at the edge, where the canvas would cut them.
  const cut = mark.trail && (x + right < to.box[0] || x + right > to.box[0] + to.box[2]);
  pen.save();
  pen.translate(cut ? x - right : x + right, y - up);
  pen.rotate(Math.atan2(nextY - y, nextX - x));
  pen.font = `${mark.size * look.unit}px ${look.font}`;
  [pen.textAlign, pen.textBaseline] = ["center", "middle"];
  letter(pen, mark.text, [0, 0], mark.edge ?? "paper", look);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Tag} tag
 * @param {Projection} to
 * @param {Look} look
 */
export function paintTag(pen, [text, colour, [u, v], [right, up]], to, look) {
  pen.font = `600 ${12 * look.unit}px ${look.font}`;
  [pen.fillStyle, pen.textAlign, pen.textBaseline] = [look.colours[colour], "center", "middle"];
  const half = pen.measureText(text).width / 2;
  const x = to.x(u, v, 0) + right * (half + 6 * look.unit);
  const inside = Math.min(to.x(1, 0, 0) + 12 * look.unit - half, Math.max(to.x(0, 0, 0) + half, x));
  letter(pen, text, [inside, to.y(u, v, 0) - up * 11 * look.unit], "paper", look);
}

/** @type {Record<string, Painter>} */
const PAINTERS = {
  line: paintLine,
  arrow: paintArrow,
  points: paintPoints,
  area: paintArea,
  text: paintText,
};

/** @type {Painter} */
export function paintMark(pen, mark, at, to, look) {
  pen.fillStyle = pen.strokeStyle = look.colours[mark.colour];
  pen.globalAlpha = mark.opacity;
  pen.lineWidth = mark.size * look.unit;
  pen.lineJoin = "bevel";
  PAINTERS[mark.kind](pen, mark, at, to, look);
  pen.globalAlpha = 1;
}
