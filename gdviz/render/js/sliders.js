// A slider with its box for an exact value, its presets and its track.

import { element } from "./dom.js";
import { followRange } from "./touch.js";
import { Track } from "./track.js";

/** @import {Slider} from "./types.js" */

/**
 * @param {number[]} stops
 * @param {number} value
 */
export function nearestStop(stops, value) {
  return stops.reduce(
    (best, stop, i) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? i : best),
    0,
  );
}

/**
 * With every digit, but not with a long row of zeros.
 * @param {number} value
 */
function exactly(value) {
  const [plain, short] = [String(value), value.toExponential().replace("+", "")];
  const usual = Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6;
  return !usual && short.length < plain.length ? short : plain;
}

export class SliderView {
  /**
   * @param {Slider} slider
   * @param {boolean} live Whether Python can record values between the stops.
   * @param {Record<string, string>} regimes Their colours.
   * @param {(value: number, released: boolean) => void} onMove
   * @param {(message: string) => void} onMistake
   */
  constructor(slider, live, regimes, onMove, onMistake) {
    const { label, stops } = slider;
    this.stops = stops;
    this.choices = slider.choices;
    this.value = NaN;
    this.range = element("input", "range", {
      type: "range",
      min: "0",
      max: `${stops.length - 1}`,
      "aria-label": label,
    });
    followRange(
      this.range,
      (released) => {
        const place = this.range.valueAsNumber; // a typed value may lie between the stops
        onMove(place === nearestStop(stops, this.value) ? this.value : stops[place], released);
      },
      () => {
        this.range.valueAsNumber = nearestStop(stops, this.value);
      },
    );

    this.box = element("input", "box", {
      type: "text",
      "aria-label": `${label}, exact value`,
      spellcheck: "false",
    });
    this.box.readOnly = !live || this.choices.length > 0;
    this.box.onchange = () => {
      const typed = this.box.value.trim();
      const value = typed ? Number(typed.normalize("NFKC").replaceAll("−", "-")) : NaN;
      this.box.value = exactly(this.value);
      if (Number.isFinite(value)) onMove(value, true);
      else onMistake(`${label} must be a number such as 0.25, not “${typed}”.`);
    };

    this.track = new Track(regimes);
    this.presets = slider.presets.map(([text, value]) => {
      const button = element(
        "button",
        "preset",
        { type: "button", title: `${label} = ${slider.choices[value] ?? value}` },
        text,
      );
      button.onclick = () => onMove(value, true);
      return { button, value };
    });
    const rail = element(
      "div",
      "rail",
      {},
      this.range,
      ...(slider.coloured ? [this.track.element] : []),
    );
    // No longer than its stops can fill, so that every small move of the hand changes the picture.
    if (!slider.coloured) rail.style.maxWidth = `clamp(10em, ${0.46 * stops.length}em, 34em)`;
    this.element = element("div", "slider", {}, element("span", "name", {}, label), rail, this.box);
    if (slider.choices.length === slider.presets.length && slider.choices.length) {
      rail.remove(); // a button for each choice says it all
      this.box.remove();
    }
    this.element.classList.toggle("gdviz-lead", slider.coloured);
    if (this.presets.length) {
      const group = { role: "group", "aria-label": `Presets for ${label}` };
      this.element.append(
        element("div", "presets", group, ...this.presets.map(({ button }) => button)),
      );
    }
  }

  /** Makes the next `show` set the controls, even to the value that it set last. */
  forget() {
    this.value = NaN;
  }

  /** @param {number} value */
  show(value) {
    if (value === this.value) return;
    this.value = value;
    this.range.valueAsNumber = nearestStop(this.stops, value);
    this.box.value = this.choices[value] ?? exactly(value);
    this.range.setAttribute("aria-valuetext", this.box.value);
    const letters = Math.max(this.box.value.length, ...this.choices.map((name) => name.length));
    this.box.style.minWidth = letters > 8 ? `${letters + 2}ch` : "";
    for (const { button, value: preset } of this.presets)
      button.ariaPressed = String(preset === value);
  }
}
