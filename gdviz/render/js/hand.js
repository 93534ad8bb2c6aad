// What the pointer and the keys do to a panel: turn it, drag in it, hover over it, enlarge it.

import { valueOn } from "./geometry.js";
import { isFullScreen } from "./screen.js";
import { Finger } from "./touch.js";

/** @import {PanelView} from "./panel.js" */
/**
 * @typedef {object} Gestures
 * @property {(point: number[], released: boolean) => void} drag Gets the axes' values under the hand.
 * @property {(spot?: number[]) => void} hover Gets a place on the canvas, or none when it leaves.
 * @property {() => void} click
 */

const TURNS = { ArrowLeft: [10, 0], ArrowRight: [-10, 0], ArrowUp: [0, -5], ArrowDown: [0, 5] };
const STILL = 4; // px: a pointer that moves less between down and up has clicked

/**
 * @param {PanelView} view
 * @param {boolean} draggable
 * @param {Gestures} gestures
 */
export function followHand(view, draggable, gestures) {
  const { canvas } = view;
  const finger = new Finger(canvas);
  const solid = view.panel.axes.length === 3;
  /** @type {PointerEvent | undefined} */
  let down;
  /** @type {number[] | undefined} The place that is being dragged to. */
  let point;
  let [last, moved] = [[0, 0], false];

  /** @param {PointerEvent} event */
  function sharesOf({ offsetX, offsetY }) {
    const [left, top, width, height] = view.to?.box ?? [];
    return [(offsetX - left) / width, 1 - (offsetY - top) / height];
  }
  const grips = (/** @type {PointerEvent} */ event) =>
    draggable && sharesOf(event).every((share) => share >= 0 && share <= 1);

  /**
   * @param {PointerEvent} event
   * @param {boolean} released
   */
  function follow(event, released) {
    if (!down || (finger.unsure && !isFullScreen(canvas))) return;
    const { clientX: x, clientY: y } = event;
    const cancelled = event.type === "pointercancel";
    moved ||= cancelled || Math.hypot(x - down.clientX, y - down.clientY) > STILL;
    if (solid && moved) {
      view.turn(released ? [0, 0] : [0.6 * (last[0] - x), 0.4 * (y - last[1])], !released);
      last = [x, y];
    } else if (!cancelled && (point || grips(event))) {
      point = view.axes.map((axis, i) => valueOn(axis, sharesOf(event)[i]));
    }
    if (point) gestures.drag(point, released);
    else if (released && !moved && event.pointerType !== "touch") gestures.click();
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    [down, point, moved, last] = [event, undefined, false, [event.clientX, event.clientY]];
    canvas.setPointerCapture(event.pointerId);
    gestures.hover();
    follow(event, false);
  };
  canvas.onpointermove = (event) => {
    if (down) return follow(event, false);
    canvas.classList.toggle("gdviz-gripped", solid || grips(event));
    if (!event.buttons) gestures.hover([event.offsetX, event.offsetY]);
  };
  canvas.onpointerleave = () => gestures.hover();
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    follow(event, true);
    down = undefined;
  };
  if (solid || draggable) canvas.dataset.hand = solid ? "turn" : "drag";
  if (!solid) return;
  canvas.tabIndex = 0;
  canvas.ondblclick = () => view.goHome();
  canvas.onkeydown = (event) => {
    if (!(event.key in TURNS) || isFullScreen(canvas)) return;
    event.preventDefault();
    event.stopPropagation();
    view.turn(TURNS[/** @type {keyof typeof TURNS} */ (event.key)], false);
  };
}
