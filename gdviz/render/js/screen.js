// Full screen. Where the host refuses it, the player fills its frame instead.

/** @param {Element} inside A player, or a part of one. */
export function isFullScreen(inside) {
  return Boolean(inside.closest(".gdviz-player:is(:fullscreen, .gdviz-filling)"));
}

/** @param {HTMLElement} root */
export async function toggleFullScreen(root) {
  if (root.matches(":fullscreen")) return document.exitFullscreen();
  if (isFullScreen(root)) return leaveFrame(root);
  try {
    await root.requestFullscreen();
  } catch {
    fillFrame(root);
  }
  root.focus({ preventScroll: true });
}

/** @param {HTMLElement} root */
function fillFrame(root) {
  // A frame that is as tall as its content would otherwise shrink to nothing.
  root.parentElement?.style.setProperty("min-height", `${root.offsetHeight}px`);
  root.classList.add("gdviz-filling");
  // A popover is in the top layer, where no box around it can clip or contain it.
  root.popover = "auto";
  root.ontoggle = () => root.matches(":popover-open") || leaveFrame(root);
  root.showPopover?.();
  // A frame may be far taller than the window. Fill only what can be seen of it.
  const seen = new IntersectionObserver(([{ intersectionRect, boundingClientRect }]) => {
    seen.disconnect();
    const { top, height } = intersectionRect;
    if (!height || height > boundingClientRect.height - 1) return;
    root.style.setProperty("--gdviz-top", `${top}px`);
    root.style.setProperty("--gdviz-height", `${height}px`);
  });
  seen.observe(root);
}

/** @param {HTMLElement} root */
function leaveFrame(root) {
  root.popover = null;
  root.classList.remove("gdviz-filling");
  for (const name of ["--gdviz-top", "--gdviz-height"]) root.style.removeProperty(name);
  root.parentElement?.style.removeProperty("min-height");
}
