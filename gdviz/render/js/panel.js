// One panel: its canvas and its cached backdrop.

import { paintAxes } from "./axes.js";
import { element } from "./dom.js";
import { fieldAt, paintField, paintLinks } from "./fields.js";
import { CONVENTIONS, isInside, layersOf, numbersOf, verticesOf } from "./geometry.js";
import { Ground } from "./ground.js";
import { paintMark, paintTag } from "./marks.js";
import { paintSurface } from "./raster.js";

/** @import {Floats, FrameTable, Look, Mark, Moment, Panel, Projection, Sheet} from "./types.js" */

const SETTLE_MS = 150;
const NEAR = 14; // px from the pointer, within which a point of a path answers

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
}

/** @param {Panel} panel */
function described({ title, axes, note }) {
  const hint = axes.length === 3 ? " Drag, or use the arrow keys, to turn it." : "";
  const names = axes.map((axis) => axis.label).filter(Boolean);
  return `${title}: ${names.join(", ") || note}.${hint}`;
}

export class PanelView {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.axes = panel.axes; // with those of the run on show
    this.early = false; // its clock is cut short, so names have no place on it yet
    this.view = [...panel.view];
    this.hurried = false; // it turns, or its landscape changes with each frame
    this.stale = false; // the backdrop is that of other axes, or of another panel
    this.revealed = true;
    this.timer = 0;
    this.canvas = element("canvas", "canvas", { role: "img", "aria-label": described(panel) });
    this.element = element("div", "panel", {}, this.canvas);
    this.backdrop = document.createElement("canvas");
    /** @type {Omit<Sheet, "pen"> | undefined} */
    this.page = undefined;
    /** @type {Projection | undefined} */
    this.to = undefined;
    /** @type {FrameTable | undefined} */
    this.table = undefined;
    /** @type {Moment} */
    this.moment = { end: 0, frame: 0, focus: 0, ahead: 0 };
  }

  /**
   * Another panel of the same kind. It is painted with the next frame.
   * @param {Panel} panel
   */
  replace(panel) {
    this.panel = panel;
    this.canvas.ariaLabel = described(panel);
    // More may follow at once, so paint as for a turn, and in full only when they stop.
    this.stale = this.hurried = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.turn([0, 0], false), SETTLE_MS);
  }

  /** @param {Look} look */
  fit(look) {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) {
      this.page = undefined; // out of sight, so it is fitted afresh when it is shown
      return;
    }
    this.page = { look, width, height, density: devicePixelRatio };
    for (const canvas of [this.canvas, this.backdrop]) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
    }
    // Pixel for pixel. Stretched by even a fraction of one, it is blurred and slow to composite.
    this.canvas.style.width = `${this.canvas.width / devicePixelRatio}px`;
    this.canvas.style.height = `${this.canvas.height / devicePixelRatio}px`;
    this.repaint();
  }

  /**
   * @param {number[]} degrees Around, and over.
   * @param {boolean} hurried Whether more is to come.
   */
  turn([around, over], hurried) {
    this.view = [this.view[0] + around, Math.min(85, Math.max(5, this.view[1] + over))];
    this.hurried = hurried;
    this.repaint();
  }

  goHome() {
    this.view = [...this.panel.view];
    this.repaint();
  }

  /** Paints the backdrop afresh. In a hurry there is no point in keeping a copy. */
  repaint() {
    if (!this.page) return;
    const { panel, axes, view } = this;
    const sheet = { pen: penOf(this.hurried ? this.canvas : this.backdrop), ...this.page };
    sheet.pen.setTransform(sheet.density, 0, 0, sheet.density, 0, 0);
    this.to = paintAxes(sheet, { ...panel, axes }, view);
    this.stale = false;
    if (panel.surface) {
      paintSurface(sheet, panel.surface, this.to, this.hurried);
      this.to.ground = new Ground(panel.surface, view);
    }
    for (const mark of layersOf(panel)[0])
      paintMark(
        sheet.pen,
        mark,
        verticesOf(mark, axes, undefined, this.moment),
        this.to,
        sheet.look,
      );
    this.paintMoving();
  }

  /**
   * @param {FrameTable | undefined} table
   * @param {Moment} moment
   * @param {boolean} secret Whether the run's own axes would give it away.
   * @param {boolean} revealed Whether the marks that are secret may be seen.
   */
  show(table, moment, secret, revealed) {
    // Of several axes with one name, the last is that of the whole run, and the others are clocks.
    const own = secret ? [] : (table?.axes ?? this.axes);
    const step = table?.columns.step?.[moment.end] ?? 0;
    this.early = false;
    const axes = this.panel.axes.map((axis) => {
      const named = own.filter(({ name }) => name && name === axis.name);
      const early = named.slice(0, -1).find(({ span }) => step < span[1]);
      this.early ||= Boolean(early);
      return early ?? named.at(-1) ?? axis;
    });
    this.stale ||= axes.some((axis, i) => axis !== this.axes[i]);
    const same = Object.values(moment).join() === Object.values(this.moment).join();
    if (table === this.table && same && revealed === this.revealed && !this.stale) return;
    [this.table, this.moment, this.axes, this.revealed] = [table, moment, axes, revealed];
    if (this.hurried || this.stale) this.repaint();
    else this.paintMoving();
  }

  paintMoving() {
    const { page, to, table, moment } = this;
    if (!page || !to) return;
    const pen = penOf(this.canvas);
    pen.resetTransform();
    if (!this.hurried) pen.drawImage(this.backdrop, 0, 0);
    pen.scale(page.density, page.density);
    if (!table) return;
    /** @type {Record<string, Floats[]>} */
    const fields = {};
    for (const mark of layersOf(this.panel)[1]) {
      if (mark.secret && !this.revealed) continue;
      const at = verticesOf(mark, this.axes, table, moment);
      if (!mark.reading) {
        paintMark(pen, mark, at, to, page.look);
        continue;
      }
      const [name, product, row] = mark.reading;
      if (mark.kind === "links") {
        paintLinks(pen, mark, at, numbersOf(table, name, moment), to, page.look);
        continue;
      }
      const field = this.panel.fields[name];
      fields[name] ??= fieldAt(field, numbersOf(table, name, moment));
      const points = field.side ** 2;
      const values = fields[name][product].subarray(row * points, (row + 1) * points);
      paintField(pen, mark, at, values, to, page.look);
    }
    const tags = (!this.early && table.tags[this.panel.title]) || [];
    for (const tag of to.box[2] < CONVENTIONS.crowded * tags.length * page.look.unit ? [] : tags)
      if (moment.end >= tag[4]) paintTag(pen, tag, to, page.look);
  }

  /**
   * The point of a path that is under the pointer. Of several in one place, the latest point wins.
   * @param {number[]} spot
   * @returns {{mark: Mark, frame: number} | undefined}
   */
  pointAt([x, y]) {
    const { to, table } = this;
    let [best, found] = [NEAR, /** @type {{mark: Mark, frame: number} | undefined} */ (undefined)];
    if (!to || !table) return found;
    for (const mark of this.panel.marks.filter((mark) => mark.tip.length)) {
      const at = verticesOf(mark, this.axes, table, { ...this.moment, ahead: 0 });
      const last = at[0].length - 1;
      for (const frame of [last, ...at[0].keys()]) {
        const [u, v, w] = at.map((row) => row[frame]);
        const distance = Math.hypot(to.x(u, v, w) - x, to.y(u, v, w) - y);
        if (isInside(at, frame) && distance < best - 0.5)
          [best, found] = [distance, { mark, frame }];
      }
    }
    return found;
  }
}
