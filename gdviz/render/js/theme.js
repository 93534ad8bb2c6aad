// Whether the page around a player is light or dark.

const SETTLED = 600; // ms, by which a page has loaded or faded to its new colours
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const swatch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/**
 * @param {string} colour In any of CSS's notations.
 * @returns {boolean | undefined} Nothing for a colour that is mostly transparent.
 */
function isDark(colour) {
  if (!swatch || !colour) return;
  swatch.clearRect(0, 0, 1, 1);
  swatch.fillStyle = colour;
  swatch.fillRect(0, 0, 1, 1);
  const [red, green, blue, opacity] = swatch.getImageData(0, 0, 1, 1).data;
  return opacity < 128 ? undefined : 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

/** @param {Element} inner */
function around(inner) {
  return inner.parentElement ?? /** @type {ShadowRoot | null} */ (inner.parentNode)?.host;
}

/** @param {Element} root */
export function isOnDarkPage(root) {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight.toLowerCase() === "false";
  if (vscodeThemeKind) return !vscodeThemeKind.endsWith("light");
  for (let box = around(root); box; box = around(box)) {
    const dark = isDark(getComputedStyle(box).backgroundColor);
    if (dark !== undefined) return dark;
  }
  // A frame may be transparent. Its text was chosen to be read on whatever is behind it.
  const darkText = isDark(getComputedStyle(around(root) ?? document.body).color);
  return darkText === undefined ? systemDark.matches : !darkText;
}

/**
 * @param {() => void} check Is called whenever the theme may have changed.
 * @returns {() => void} Stops watching.
 */
export function watchTheme(check) {
  let timer = 0;
  const checkTwice = () => {
    check();
    clearTimeout(timer);
    timer = setTimeout(check, SETTLED);
  };
  const marks = new MutationObserver(checkTwice);
  for (const top of [document.documentElement, document.body])
    marks.observe(top, { attributes: true });
  systemDark.addEventListener("change", checkTwice);
  return () => {
    marks.disconnect();
    clearTimeout(timer);
    systemDark.removeEventListener("change", checkTwice);
  };
}
