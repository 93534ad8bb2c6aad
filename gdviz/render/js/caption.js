// Under the picture: the legend, the readout and the verdict.

import { element, write } from "./dom.js";
import { fillLine } from "./text.js";

/** @import {FrameTable, Layout, Moment, Scene} from "./types.js" */

/**
 * @param {HTMLElement} legend
 * @param {Layout} layout
 */
export function fillLegend(legend, layout) {
  const marks = new Map(
    layout.panels.flatMap((panel) => panel.marks).map((mark) => [mark.label, mark]),
  );
  marks.delete("");
  if (legend.textContent === [...marks.keys()].join("")) return; // which spares a layout
  const entries = [...marks].map(([label, mark]) => {
    const shape = mark.kind === "points" ? mark.symbol : mark.dashed ? "dashes" : mark.kind;
    const key = element("i", "key", { "data-shape": shape });
    key.style.color = `var(--gdviz-${mark.symbol === "star" ? mark.edge : mark.colour})`;
    key.style.opacity = String(Math.max(0.45, mark.opacity));
    return element("span", mark.secret ? "secret" : "", {}, key, label);
  });
  legend.replaceChildren(...entries);
}

/**
 * So that no line ends inside "α = 0.5".
 * @param {string} text
 */
function unbroken(text) {
  const parts = text.split(/(\S{1,12} = \S{1,12})/);
  return parts.map((part, i) => (i % 2 ? element("span", "unbroken", {}, part) : part));
}

export class Caption {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.templates = scene.readout;
    this.readout = element("div", "readout");
    this.doing = element("span", "");
    this.bar = element("progress", "", { "aria-label": "Recorded" });
    this.stop = element("button", "stop", { type: "button" }, "Stop");
    this.progress = element("div", "progress", { hidden: "" }, this.doing, this.bar, this.stop);
    this.verdicts = element("div", "verdicts", { role: "status" });
    this.notice = element("div", "notice", { role: "alert" });
    this.element = element(
      "div",
      "caption",
      {},
      this.progress,
      this.readout,
      this.verdicts,
      this.notice,
    );
    this.element.classList.toggle("gdviz-timeless", !scene.clock);
    /** @type {unknown} */
    this.told = undefined;
  }

  /** @param {Layout} layout */
  arrange({ readout }) {
    this.templates = readout;
    if (this.readout.children.length !== readout.length)
      this.readout.replaceChildren(...readout.map(() => element("span", "")));
  }

  /**
   * Under a moving hand, a verdict that gains or loses a line must not lay the whole page out anew.
   * @param {boolean} held
   */
  holdHeight(held) {
    this.element.style.height = held ? `${this.element.offsetHeight}px` : "";
    this.element.style.contain = held ? "strict" : "";
  }

  /**
   * @param {number | null} share
   * @param {boolean} pending Whether it is the run on show that is being recorded.
   */
  showProgress(share, pending) {
    this.progress.hidden = share === null;
    this.bar.value = share ?? 0;
    write(this.doing, pending ? "Recording this run" : "Recording the sliders' other stops");
  }

  /**
   * @param {FrameTable | undefined} table
   * @param {Moment} moment
   * @param {boolean} revealed
   */
  show(table, { frame, focus }, revealed) {
    for (const [i, line] of [...this.readout.children].entries()) {
      write(line, table ? fillLine(this.templates[i], table, frame, focus) : "");
    }
    const telling = revealed ? table : table && "secret";
    if (telling === this.told) return;
    this.told = telling;
    const entries = (table?.verdicts ?? []).map(({ status, text, brief, label, colour }) => {
      const key = element("i", "key", { "data-shape": "dot" });
      const outcome = revealed ? this.scene.verdicts[status] : "grid";
      key.style.color = `var(--gdviz-${label ? colour : outcome})`;
      const words = label
        ? [element("b", "", {}, label), revealed ? `: ${brief}` : ""]
        : unbroken(revealed ? text : "What will happen? Make a guess, then press play.");
      const entry = element("div", label ? "runner" : "verdict", {}, key, ...words);
      if (revealed) entry.dataset.status = status;
      if (revealed && label) entry.title = text;
      return entry;
    });
    this.verdicts.replaceChildren(...entries);
  }
}
