// Shows the table that the sliders name, and never another.

import { Caption, fillLegend } from "./caption.js";
import { element, write } from "./dom.js";
import { CONVENTIONS } from "./geometry.js";
import { iconButton } from "./icons.js";
import { listenToKeys } from "./keys.js";
import { followLook } from "./look.js";
import { Picture } from "./picture.js";
import { toggleFullScreen } from "./screen.js";
import { nearestStop, SliderView } from "./sliders.js";
import { Transport } from "./transport.js";

/** @import {FrameTable, Layout, Moment, Panel, Request, Scene} from "./types.js" */

export class Player {
  /**
   * @param {Scene} scene
   * @param {(request: Request) => void} [ask] Sends to Python; a saved page has none.
   */
  constructor(scene, ask) {
    Object.assign(CONVENTIONS, scene.conventions);
    this.scene = scene;
    this.ask = ask;
    this.opening = scene.sliders.map((slider) => slider.value);
    this.values = this.opening;
    /** @type {number | null} The step to show; null follows the end of the run. */
    this.step = scene.reveal ? null : 0;
    this.revealed = scene.reveal;
    /** @type {Map<string, FrameTable>[]} */
    this.recordings = [];
    /** @type {FrameTable | undefined} */
    this.table = undefined;
    this.frame = 0;
    /** @type {number | null} The frame of the point that is under the pointer. */
    this.hovered = null;
    this.held = false; // a hand is on a slider or on the picture
    this.trailing = false; // that hand is at a start which Python has yet to record
    this.trouble = ""; // with the kernel: a notice that stays until it is over

    this.sliders = scene.sliders.flatMap((slider, index) => {
      if (!slider.stops.length) return [];
      const onMove = (/** @type {number} */ value, /** @type {boolean} */ released) =>
        this.move(this.reachable(this.values.with(index, value), [index]), released);
      return [
        {
          index,
          slider,
          view: new SliderView(slider, Boolean(ask), scene.regimes, onMove, (text) =>
            this.notify(text),
          ),
        },
      ];
    });
    /** @type {Layout | undefined} */
    this.layout = undefined;
    this.transport = scene.clock ? new Transport(scene, this) : undefined;
    this.caption = new Caption(scene);

    this.picture = new Picture(this);
    this.legend = element("div", "legend");
    this.arrange(scene);
    const corner = element(
      "div",
      "corner",
      {},
      iconButton("reset", "Reset", () => this.reset()),
      iconButton("screen", "Full screen", () => toggleFullScreen(this.root)),
    );
    const body = element(
      "div",
      "body",
      {},
      element("div", "title", {}, scene.title),
      element("div", "sliders", {}, ...this.sliders.map(({ view }) => view.element)),
      this.picture.tabs,
      this.picture.element,
      element("div", "transport", {}, ...(this.transport?.elements ?? []), this.legend, corner),
      this.caption.element,
    );
    this.root = element(
      "div",
      "player",
      { role: "group", "aria-label": scene.title || "Interactive figure" },
      body,
    );
    this.root.classList.add("gdviz-live");
    listenToKeys(this.root, this.transport);
    this.root.addEventListener("gdviz-cue", (event) =>
      this.cue(/** @type {CustomEvent<string>} */ (event).detail),
    );
    this.unfollow = followLook(this.root, this.picture.element, scene, (look) => {
      this.picture.fit(look);
      for (const { view } of this.sliders) view.track.shown = ""; // their names need placing afresh
      this.show();
    });
  }

  /** @param {Layout} layout */
  arrange(layout) {
    this.layout = layout;
    this.picture.arrange(layout);
    fillLegend(this.legend, layout);
    this.caption.arrange(layout);
  }

  /**
   * From slides, for a figure that keeps its answer back.
   * @param {string} action "play", "finish" or "rewind".
   */
  cue(action) {
    if (action === "play") this.transport?.toggle();
    else if (action === "rewind") this.rewind();
    else if (this.step !== null) this.transport?.jump(Infinity, true);
  }

  /** Back to the step at which the figure opened, with any secret hidden again. */
  rewind() {
    this.transport?.stop();
    this.revealed = this.scene.reveal;
    this.step = this.scene.reveal ? null : 0;
    this.move(this.values, true);
  }

  reset() {
    this.values = this.opening;
    this.picture.reset();
    this.rewind();
  }

  /** @param {number[]} values */
  find(values) {
    const key = values.join();
    return this.recordings.find((tables) => tables.has(key))?.get(key);
  }

  /**
   * Where the sliders go when the hand asks for these values.
   * @param {number[]} values
   * @param {number[]} _moved The sliders that it moves.
   */
  reachable(values, _moved) {
    return values;
  }

  /** Paints at once: waiting for the next animation frame would double the lag. */
  show() {
    const table = this.find(this.values);
    const before = [this.table?.frames, this.frame].join();
    this.table = table;
    const layout = table ? (table.layout ?? this.scene) : this.layout;
    if (layout && layout !== this.layout) this.arrange(layout);
    const [steps, wanted] = [table?.columns.step, this.step ?? Infinity];
    this.frame = steps?.findLastIndex((step) => step <= wanted) ?? 0;
    this.revealed ||= this.step === null;
    if (this.held || before !== [table?.frames, this.frame].join()) {
      this.hovered = null;
      this.picture.tip.hidden = true;
    }
    const moment = this.moment();
    const secret = !this.revealed && !this.frame && !this.transport?.animation;
    for (const panel of this.picture.panels) panel.show(table, moment, secret, this.revealed);
    this.legend.classList.toggle("gdviz-untold", !this.revealed);
    for (const { index, view } of this.sliders) view.show(this.values[index]);
    this.transport?.show(this.revealed);
    const waiting = String(!this.revealed && !this.transport?.animation);
    if (this.transport && !this.scene.reveal && this.root.dataset.waiting !== waiting)
      this.root.dataset.waiting = waiting;
    this.caption.show(table, moment, this.revealed);
    for (const { index, slider, view } of this.sliders.filter(({ slider }) => slider.coloured)) {
      const at = (/** @type {number} */ stop) =>
        this.find(this.values.with(index, stop))?.verdicts[0]?.regime;
      view.track.show(slider.stops.map((stop) => (this.revealed && at(stop)) || ""));
    }
  }

  /** @returns {Moment} */
  moment() {
    const { table, frame: end } = this;
    if (this.hovered !== null) return { end, frame: this.hovered, focus: this.hovered, ahead: 0 };
    const finished = end + 1 === table?.frames;
    const ahead = finished ? 0 : (this.transport?.ahead ?? 0);
    return {
      end,
      frame: end,
      focus: (finished && table.featured) || end + Math.ceil(ahead),
      ahead,
    };
  }

  /** @param {number | null} frame Shown in all panels, while the paths stay as they are. */
  preview(frame) {
    this.hovered = frame;
    this.show();
  }

  /** @param {string} text */
  notify(text) {
    write(this.caption.notice, text || this.trouble);
  }

  /**
   * @param {number[]} values
   * @param {boolean} released
   */
  move(values, released) {
    if (!released && !this.held) this.caption.holdHeight(true);
    if (released) this.caption.holdHeight(false);
    this.held = !released;
    this.trailing = false;
    this.values = values;
    this.notify("");
    this.show();
    if (released || !this.table) this.tell();
  }

  /** @param {Panel} panel */
  canDrag({ handles }) {
    return this.sliders.some(({ slider }) => handles.includes(slider.name));
  }

  /**
   * @param {Panel} panel
   * @param {number[]} point
   * @param {boolean} released
   */
  drag({ handles, rail }, point, released) {
    const wanted = this.scene.sliders.map(({ name, stops }, i) => {
      const axis = handles.indexOf(name);
      if (axis < 0 || !stops.length) return this.values[i];
      if (!rail.length) return stops[nearestStop(stops, point[axis])];
      const gaps = [...rail[0]].map((x, k) => Math.hypot(x - point[0], rail[1][k] - point[1]));
      return stops[nearestStop(stops, rail[2][nearestStop(gaps, 0)])];
    });
    const moved = this.sliders.filter(({ slider }) => handles.includes(slider.name));
    const values = this.reachable(
      wanted,
      moved.map(({ index }) => index),
    );
    if (released || this.find(values)) return this.move(values, released);
    // Until Python has recorded the new place, the sliders and the path stay at the old one.
    this.held = this.trailing = true;
    this.ask?.({ kind: "drag", values, step: this.step });
  }

  /**
   * @param {number} frame
   * @param {boolean} released
   */
  seek(frame, released) {
    if (!this.table) return;
    this.step = frame >= this.table.frames - 1 ? null : this.table.columns.step[frame];
    this.show();
    if (released) this.tell();
  }

  /**
   * One step either way. Where the table skips steps, Python fills them in.
   * @param {number} by
   */
  nudge(by) {
    const steps = this.table?.columns.step;
    if (!steps) return;
    const next = Math.min(this.step ?? Infinity, steps[steps.length - 1]) + by;
    const frame = Math.max(0, this.frame + by);
    if (!this.ask || this.scene.clock !== "step" || next < 0 || next >= steps[steps.length - 1]) {
      return this.seek(frame, true);
    }
    this.step = next;
    if (steps.includes(next)) this.show();
    this.tell();
  }

  tell() {
    this.ask?.({ kind: "release", values: this.values, step: this.step });
  }

  dispose() {
    this.transport?.stop();
    this.unfollow();
    this.root.remove(); // its host may be kept long after it has left the page
  }
}
