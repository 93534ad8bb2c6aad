// The player's keyboard, and a presenter's clicker.

import { isFullScreen, toggleFullScreen } from "./screen.js";

/** @import {Transport} from "./transport.js" */

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown"];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const OWN = [...FORWARD, ...BACK, "Home", "End", " ", "Enter", "Tab", "Escape", "f", "F"];

/** @param {KeyboardEvent} event */
function isOwn({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  if (ctrlKey || metaKey || altKey || (shiftKey && key === "Enter")) return false;
  return OWN.includes(key) || /** @type {Element} */ (target).matches("select, .gdviz-box");
}

// JupyterLab looks for this mark when a key goes down, and then ignores all its shortcuts. So it is
// set just before, and only for the player's own keys: Ctrl+S must still save.
addEventListener(
  "keydown",
  (event) =>
    /** @type {Element} */ (event.target)
      .closest?.(".gdviz-player")
      ?.toggleAttribute("data-lm-suppress-shortcuts", isOwn(event)),
  { capture: true },
);

/**
 * @param {HTMLElement} root
 * @param {Transport | undefined} transport
 */
export function listenToKeys(root, transport) {
  let played = false; // since it filled the screen

  /**
   * At full screen a press plays the run, the next ends it, and one more gives the screen back.
   * @param {boolean} forward
   */
  function click(forward) {
    if (forward && transport?.animation) transport.jump(Infinity, true);
    else if (forward && transport && !(played && transport.atEnd)) transport.toggle();
    else if (!forward && transport?.head.frame) transport.jump(0, true);
    else toggleFullScreen(root);
    played = forward;
  }

  root.tabIndex = 0;
  for (const change of ["fullscreenchange", "toggle"])
    root.addEventListener(change, () => {
      played = false;
    });
  root.onkeydown = (event) => {
    const { key } = event;
    const target = /** @type {HTMLElement} */ (event.target);
    const paging = key.startsWith("Page");
    if (!isOwn(event) || key === "Tab") return;
    if (paging && !isFullScreen(root)) return target.blur(); // they scroll
    event.stopPropagation();
    if (key === "Escape" && isFullScreen(root)) return void toggleFullScreen(root);
    if (key === "Escape") {
      // Give the keyboard back to whatever holds the player, such as a notebook's cell.
      target.blur();
      /** @type {HTMLElement | null | undefined} */ (
        root.parentElement?.closest(".jp-Cell")
      )?.focus();
      return;
    }
    const typing = target.matches("select, .gdviz-box");
    const sliding = target.matches("input") && target !== transport?.range;
    if (!paging && (typing || (sliding && key.length > 1))) return;

    if (key.toLowerCase() === "f") toggleFullScreen(root);
    else if (paging) click(key === "PageDown");
    else if (!transport) return;
    else if (FORWARD.includes(key)) transport.step(1);
    else if (BACK.includes(key)) transport.step(-1);
    else if (key === "Home" || key === "End") transport.jump(key === "Home" ? 0 : Infinity, true);
    else if (key === " " && !target.matches("button")) transport.toggle();
    else return;
    event.preventDefault();
  };
}
