// Follows the page's theme, the player's size and the screen's pixel density.

import { carryStyle } from "./dom.js";
import { isOnDarkPage, watchTheme } from "./theme.js";

/** @import {Look, Scene} from "./types.js" */

/**
 * @param {HTMLElement} root
 * @param {HTMLElement} picture
 * @param {Scene} scene
 * @param {(look: Look) => void} onChange
 * @returns {() => void} Stops following.
 */
export function followLook(root, picture, scene, onChange) {
  const wanted = () => scene.theme ?? (isOnDarkPage(root) ? "dark" : "light");
  const update = () => {
    carryStyle(root);
    if (!picture.clientWidth) return;
    const theme = wanted();
    const colours = scene.themes[theme];
    root.style.colorScheme = theme;
    for (const [name, colour] of Object.entries(colours))
      root.style.setProperty(`--gdviz-${name}`, colour);
    const { fontSize, fontFamily } = getComputedStyle(picture);
    onChange({ colours, unit: parseFloat(fontSize) / 13, font: fontFamily });
  };
  const sizes = new ResizeObserver(update);
  // JupyterLab hides the page while it changes theme. Observing afresh waits until it is back.
  const unwatch = watchTheme(() => {
    if (wanted() === root.style.colorScheme) return;
    sizes.unobserve(picture);
    sizes.observe(picture);
  });
  const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  sizes.observe(picture);
  density.onchange = update;
  return () => {
    sizes.disconnect();
    unwatch();
    density.onchange = null;
  };
}
