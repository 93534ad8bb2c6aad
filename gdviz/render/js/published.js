// A widget on a page with no kernel. It holds only the runs one slider away from its opening values.

import { element } from "./dom.js";
import { Player } from "./player.js";
import { nearestStop } from "./sliders.js";

/** @import {Cursor, FrameTable, Scene} from "./types.js" */

/**
 * Quarto, MyST-NB and nbconvert write each widget's state into the page.
 * @param {string} id The player's.
 */
export function isPublished(id) {
  const states = 'script[type="application/vnd.jupyter.widget-state+json"]';
  return [...document.querySelectorAll(states)].some((state) => state.textContent?.includes(id));
}

export class PublishedPlayer extends Player {
  /**
   * @param {Scene} scene
   * @param {Cursor} cursor
   * @param {Map<string, FrameTable>[]} recordings
   * @param {boolean} amongControls Whether it is part of a larger widget.
   */
  constructor(scene, cursor, recordings, amongControls) {
    super(scene);
    this.values = this.opening = cursor.values;
    this.step = cursor.step;
    this.recordings = recordings;
    /** The stops of each slider that have a run. */
    this.recorded = scene.sliders.map(({ stops }, i) =>
      stops.filter((stop) => this.find(this.opening.with(i, stop))),
    );
    const gaps = scene.sliders.some(({ stops }, i) => this.recorded[i].length < stops.length);
    const limits = [
      this.sliders.length > 1 && "Moving one slider puts the others back.",
      gaps && "A slider skips the values that were not recorded.",
      amongControls && "Any controls outside the figure do not change it.",
    ].filter(Boolean);
    const words = ["This page has no Python.", ...limits].join(" ");
    if (limits.length) this.caption.element.append(element("small", "fixed", {}, words));
    this.show();
  }

  /**
   * Of the sliders that the hand moves, the one that is furthest from its opening value wins.
   * @param {number[]} values
   * @param {number[]} moved
   */
  reachable(values, moved) {
    if (this.find(values)) return values;
    const { opening, scene } = this;
    const away = (/** @type {number} */ i) => {
      const { stops } = scene.sliders[i];
      return Math.abs(nearestStop(stops, values[i]) - nearestStop(stops, opening[i]));
    };
    const [index] = moved.toSorted((a, b) => away(b) - away(a));
    const stops = [opening[index], ...this.recorded[index]];
    this.sliders.find((each) => each.index === index)?.view.forget(); // its thumb may have run ahead
    return opening.with(index, stops[nearestStop(stops, values[index])]);
  }
}
