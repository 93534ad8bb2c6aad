// Under the picture: the legend, the readout and the verdict.

import { element, write } from "./dom.js";
import { fillLine } from "./text.js";

/** @import {Scene, Take} from "./types.js" */

/** @param {Scene} scene */
export function legendOf(scene) {
  const marks = new Map(
    scene.panels.flatMap((panel) => panel.marks).map((mark) => [mark.label, mark]),
  );
  marks.delete("");
  const entries = [...marks].map(([label, mark]) => {
    const shape = mark.kind === "points" ? mark.symbol : mark.dashed ? "dashes" : mark.kind;
    const key = element("i", "key", { "data-shape": shape });
    key.style.color = `var(--gdviz-${mark.colour})`;
    key.style.opacity = String(Math.max(0.45, mark.opacity));
    return element("span", "", {}, key, label);
  });
  return element("div", "legend", {}, ...entries);
}

export class Caption {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.lines = scene.readout.map(() => element("span", ""));
    this.verdicts = element("div", "verdicts", { role: "status" });
    this.notice = element("div", "notice", { role: "alert" });
    const readout = element("div", "readout", {}, ...this.lines);
    this.element = element("div", "caption", {}, readout, this.verdicts, this.notice);
    this.element.classList.toggle("gdviz-timeless", !scene.clock);
    /** @type {unknown} */
    this.told = undefined;
  }

  /**
   * @param {Take | undefined} take
   * @param {number} frame
   * @param {boolean} revealed
   */
  show(take, frame, revealed) {
    for (const [i, line] of this.lines.entries()) {
      write(line, take ? fillLine(this.scene.readout[i], take, frame) : "");
    }
    const telling = revealed ? take : take && "secret";
    if (telling === this.told) return;
    this.told = telling;
    const entries = (take?.verdicts ?? []).map(({ status, text, brief, label, colour }) => {
      const key = element("i", "key", { "data-shape": "dot" });
      const outcome = revealed ? this.scene.verdicts[status] : "grid";
      key.style.color = `var(--gdviz-${label ? colour : outcome})`;
      const words = label
        ? [element("b", "", {}, label), revealed ? `: ${brief}` : ""]
        : [revealed ? text : "What will happen? Make a guess, then press play."];
      const entry = element("div", label ? "runner" : "verdict", {}, key, ...words);
      if (revealed) entry.dataset.status = status;
      if (revealed && label) entry.title = text;
      return entry;
    });
    this.verdicts.replaceChildren(...entries);
  }
}
