// Lays out and paints a panel's axes, flat or in three dimensions.

import { scaleOf } from "./geometry.js";

/** @import {Axis, Look, Panel, Projection} from "./types.js" */
/** @typedef {{pen: CanvasRenderingContext2D, look: Look, width: number, height: number}} Sheet */

const TALL = 0.8; // the height of a 3-D box, for a side of 1

/**
 * @param {Sheet} sheet
 * @param {"title" | "label" | "tick"} role
 * @param {CanvasTextAlign} align
 */
function useType({ pen, look }, role, align = "center") {
  const size = { title: 13, label: 12.5, tick: 11 }[role] * look.unit;
  pen.font = `${role === "title" ? "600 " : ""}${size}px ${look.font}`;
  pen.fillStyle = look.colours[role === "tick" ? "faint" : "ink"];
  pen.textAlign = align;
  pen.textBaseline = "middle";
}

/**
 * @param {Sheet} sheet
 * @param {Projection} to
 * @param {string} colour
 * @param {number[][]} corners
 */
function rule({ pen, look }, to, colour, ...corners) {
  pen.strokeStyle = look.colours[colour];
  pen.lineWidth = look.unit;
  pen.beginPath();
  for (const [u, v, w = 0] of corners) pen.lineTo(to.x(u, v, w), to.y(u, v, w));
  pen.stroke();
}

/**
 * Ticks as [place from 0 to 1, text]; every second or third one if they would touch.
 * @param {Axis} axis
 * @param {number} length Of the axis on the screen.
 * @param {(text: string) => number} room That a label needs along the axis.
 * @returns {[number, string][]}
 */
function ticksOf(axis, length, room) {
  /** @type {[number, string][]} */
  const all = axis.ticks.map(([value, text]) => [scaleOf(axis)(value), text]);
  for (let every = 1; ; every++) {
    const kept = all.filter((_, i) => i % every === 0);
    const apart = kept
      .slice(1)
      .every(
        ([place, text], i) => 2 * (place - kept[i][0]) * length >= room(text) + room(kept[i][1]),
      );
    if (apart) return kept;
  }
}

/**
 * @param {Sheet} sheet
 * @param {Axis} axis
 */
function widestTick(sheet, axis) {
  useType(sheet, "tick");
  return Math.max(0, ...axis.ticks.map(([, text]) => sheet.pen.measureText(text).width));
}

/**
 * @param {Sheet} sheet
 * @param {string} text
 * @param {number[]} centre
 * @param {number} angle
 * @param {number} room
 */
function slantedLabel(sheet, text, [x, y], angle, room) {
  useType(sheet, "label");
  sheet.pen.save();
  sheet.pen.translate(x, y);
  if (sheet.pen.measureText(text).width > 18 * sheet.look.unit) sheet.pen.rotate(angle);
  sheet.pen.fillText(text, 0, 0, room);
  sheet.pen.restore();
}

/**
 * @param {Sheet} sheet
 * @param {Panel} panel
 * @returns {Projection}
 */
function flatAxes(sheet, { axes: [across, up], equal }) {
  const {
    pen,
    look: { unit },
  } = sheet;
  const gutter = widestTick(sheet, up) + 28 * unit;
  const top = 26 * unit;
  let left = gutter;
  const margin = Math.max(16 * unit, widestTick(sheet, across) / 2 + 6 * unit);
  let [width, height] = [sheet.width - left - margin, sheet.height - top - 38 * unit];
  if (equal) {
    const aspect = (across.span[1] - across.span[0]) / (up.span[1] - up.span[0]);
    const fitted = Math.min(width, height * aspect);
    left += (width - fitted) / 2;
    [width, height] = [fitted, fitted / aspect];
  }
  const bottom = top + height;
  /** @type {Projection} */
  const to = {
    x: (u) => left + u * width,
    y: (_u, v) => bottom - v * height,
    nearness: () => 0,
    box: [left, top, width, height],
  };
  for (const [u, text] of ticksOf(
    across,
    width,
    (text) => pen.measureText(text).width + 3 * unit,
  )) {
    rule(sheet, to, "grid", [u, 0], [u, 1]);
    pen.fillText(text, left + u * width, bottom + 11 * unit);
  }
  useType(sheet, "tick", "right");
  for (const [v, text] of ticksOf(up, height, () => 14 * unit)) {
    rule(sheet, to, "grid", [0, v], [1, v]);
    pen.fillText(text, left - 6 * unit, bottom - v * height);
  }
  rule(sheet, to, "faint", [0, 1], [0, 0], [1, 0]);
  slantedLabel(sheet, across.label, [left + width / 2, bottom + 28 * unit], 0, width);
  slantedLabel(
    sheet,
    up.label,
    [left - gutter + 11 * unit, top + height / 2],
    -Math.PI / 2,
    height,
  );
  return to;
}

/**
 * @param {Sheet} sheet
 * @param {Panel} panel
 * @param {number[]} view Azimuth and elevation, in degrees.
 * @returns {Projection}
 */
function solidAxes(sheet, { axes }, view) {
  const {
    pen,
    look: { unit },
  } = sheet;
  const [azimuth, elevation] = view.map((degrees) => (degrees * Math.PI) / 180);
  const [cos, sin] = [Math.cos(azimuth), Math.sin(azimuth)];
  const [rise, tilt] = [TALL * Math.cos(elevation), Math.sin(elevation)];
  const gutter = widestTick(sheet, axes[2]) + 26 * unit;
  const [wide, high] = [sheet.width - gutter - 26 * unit, sheet.height - 50 * unit];
  const fitting = [wide / Math.SQRT2, high / (rise + Math.SQRT2 * tilt)];
  const [sideways, upward] = [
    Math.min(fitting[0], 1.45 * fitting[1]),
    Math.min(fitting[1], 1.3 * fitting[0]),
  ];
  const [centreX, centreY] = [gutter + wide / 2, 22 * unit + high / 2];
  /** @type {Projection} */
  const to = {
    nearness: (u, v) => (u - 0.5) * cos + (v - 0.5) * sin,
    x: (u, v) => centreX + sideways * ((v - 0.5) * cos - (u - 0.5) * sin),
    y: (u, v, w) => centreY - upward * ((w - 0.5) * rise - to.nearness(u, v) * tilt),
    box: [0, 0, sheet.width, sheet.height],
  };

  const near = [cos > 0 ? 1 : 0, sin > 0 ? 1 : 0];
  const [farU, farV] = near.map((side) => 1 - side);
  const walls = (/** @type {number} */ w) => [
    [near[0], farV, w],
    [farU, farV, w],
    [farU, near[1], w],
  ];
  for (const along of [0, 1]) {
    const on = (/** @type {number} */ t, /** @type {number} */ side, w = 0) =>
      along ? [side, t, w] : [t, side, w];
    const screen = (/** @type {number[]} */ [u, v, w]) => [to.x(u, v, w), to.y(u, v, w)];
    const side = near[1 - along];
    const [[x0, y0], [x1, y1]] = [screen(on(0, side)), screen(on(1, side))];
    const length = Math.hypot(x1 - x0, y1 - y0);
    const flip = (y1 - y0) * (centreX - x0) - (x1 - x0) * (to.y(0.5, 0.5, 0) - y0) > 0 ? 1 : -1;
    const [outX, outY] = [(flip * (y0 - y1)) / length, (flip * (x1 - x0)) / length];
    const half = widestTick(sheet, axes[along]) / 2;
    const clear = Math.abs(outX) * half + Math.abs(outY) * 5 * unit;
    const room = Math.min((2 * half + 5 * unit) / Math.abs(outY), (13 * unit) / Math.abs(outX));
    for (const [t, text] of ticksOf(axes[along], length, () => room)) {
      rule(sheet, to, "grid", on(t, side), on(t, 1 - side), on(t, 1 - side, 1));
      const [x, y] = screen(on(t, side));
      if (t > 0.04 && t < 0.96)
        pen.fillText(text, x + outX * (clear + 5 * unit), y + outY * (clear + 5 * unit));
    }
    rule(sheet, to, "faint", on(0, side), on(1, side));
    const away = 2 * clear + 15 * unit;
    const middle = [(x0 + x1) / 2 + outX * away, (y0 + y1) / 2 + outY * away];
    slantedLabel(
      sheet,
      axes[along].label,
      middle,
      Math.atan((y1 - y0) / (x1 - x0)),
      1.3 * length + 30,
    );
  }

  const [[u, v]] = [walls(0)[0], walls(0)[2]].sort(
    (a, b) => to.x(a[0], a[1], 0) - to.x(b[0], b[1], 0),
  );
  const x = to.x(u, v, 0);
  useType(sheet, "tick", "right");
  for (const [w, text] of ticksOf(axes[2], upward * rise, () => 13 * unit)) {
    rule(sheet, to, "grid", ...walls(w));
    pen.fillText(text, x - 5 * unit, to.y(u, v, w) - 2 * unit);
  }
  rule(sheet, to, "faint", [u, v, 0], [u, v, 1]);
  slantedLabel(sheet, axes[2].label, [x - gutter + 11 * unit, to.y(u, v, 0.5)], -Math.PI / 2, high);
  return to;
}

/**
 * Clears the sheet, and paints the title and the axes.
 * @param {Sheet} sheet
 * @param {Panel} panel
 * @param {number[]} view
 */
export function paintAxes(sheet, panel, view) {
  const { pen, look, width, height } = sheet;
  pen.fillStyle = look.colours.paper;
  pen.fillRect(0, 0, width + 1, height + 1);
  const to = panel.axes.length === 3 ? solidAxes(sheet, panel, view) : flatAxes(sheet, panel);
  const [left, top, across] = to.box;
  const middle = left + across / 2;
  useType(sheet, "title");
  pen.fillText(
    panel.title,
    middle,
    Math.max(top - 15 * look.unit, 11 * look.unit),
    2 * (width - middle),
  );
  return to;
}
