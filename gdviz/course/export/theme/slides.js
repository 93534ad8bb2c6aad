// Shows a page as slides. Nothing is moved or copied, so every player keeps its state.

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const FITS = [1.3, 1.2, 1.1, 1.05, 1, 0.95, 0.9, 0.85, 0.8, 0.75]; // below the last, scrolling beats squinting

/** @param {string} selector */
const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const main = one("main");
const blocks = [...main.querySelectorAll(":scope > .cell > *")];
const slides = divide();
let current = -1; // no slide: the page is a page

/**
 * The slide type of the cell that this block opens, if it opens one.
 * @param {Element} block
 */
function opens(block) {
  return block.previousElementSibling ? "" : (block.parentElement?.dataset.slide ?? "");
}

/** @returns {Element[][]} The blocks of each slide. */
function divide() {
  const marked = blocks.some((block) => opens(block).endsWith("slide"));
  /** @type {Element[][]} */
  const made = [];
  for (const block of blocks.filter(
    (block) => !block.matches("[data-slide=skip] > *, [data-slide=notes] > *"),
  )) {
    if (!made.length || (marked ? opens(block).endsWith("slide") : block.matches("h1, h2, h3")))
      made.push([]);
    made[made.length - 1].push(block);
  }
  return made;
}

/** What a click reveals on this slide, in order: fragments and folded answers. */
function secrets() {
  return slides[current].flatMap((block, i) => [
    ...(i && opens(block) === "fragment" ? [fragment(slides[current].slice(i))] : []),
    ...[block, ...block.querySelectorAll("details")].filter(isAnswer).map(answer),
  ]);
}

/** @typedef {{shown: boolean, show: (shown: boolean) => void}} Secret */

/**
 * @param {Element[]} rest The fragment and all that follows it.
 * @returns {Secret}
 */
function fragment(rest) {
  const end = rest.findIndex((block, i) => i && opens(block) === "fragment");
  const own = end < 0 ? rest : rest.slice(0, end);
  return {
    shown: !own[0].classList.contains("awaited"),
    show(shown) {
      for (const block of own) block.classList.toggle("awaited", !shown);
    },
  };
}

/** @param {Element} element */
function isAnswer(element) {
  return element.matches("details:not(.source)");
}

/**
 * @param {Element} details
 * @returns {Secret}
 */
function answer(details) {
  return {
    shown: details.hasAttribute("open"),
    show: (shown) => details.toggleAttribute("open", shown),
  };
}

function fits() {
  const unbroken = [...main.querySelectorAll("pre, table, .equation")];
  return (
    main.scrollHeight <= main.clientHeight &&
    unbroken.every((line) => line.scrollWidth <= line.clientWidth)
  );
}

/** Takes the largest type that fits with the answers open, so that opening one moves nothing. */
function fit() {
  if (current < 0 || document.fullscreenElement?.matches(".gdviz-player")) return;
  const hidden = secrets().filter((secret) => !secret.shown);
  for (const secret of hidden) secret.show(true);
  for (const size of FITS) {
    document.body.style.setProperty("--fit", String(size));
    if (fits()) break;
  }
  for (const secret of hidden) secret.show(false);
}

/**
 * @param {number} index
 * @param {boolean} revealed Going back, a slide is as the class last saw it.
 */
function turnTo(index, revealed) {
  if (!slides[index]) return;
  current = index;
  document.body.classList.add("slides");
  for (const block of blocks) block.classList.toggle("offstage", !slides[index].includes(block));
  for (const secret of secrets()) secret.show(revealed);
  one("#place").textContent = `${index + 1} / ${slides.length}`;
  history.replaceState(null, "", `#slide-${index + 1}`);
  fit();
  main.scrollTop = 0;
  main.focus();
}

function forward() {
  const secret = secrets().find((secret) => !secret.shown);
  if (secret) secret.show(true);
  else turnTo(current + 1, false);
}

function back() {
  const secret = secrets().findLast((secret) => secret.shown);
  if (secret) secret.show(false);
  else turnTo(current - 1, true);
}

/** Starts at the slide that is being read. */
function enter() {
  const reading = slides.findIndex((slide) =>
    slide.some((block) => block.getBoundingClientRect().bottom > 40),
  );
  turnTo(Math.max(0, reading), false);
}

function leave() {
  document.body.classList.remove("slides");
  history.replaceState(null, "", location.pathname + location.search);
  if (current) slides[current][0].scrollIntoView();
  current = -1;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key } = event;
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches(":read-write") || document.fullscreenElement?.matches(".gdviz-player")) return;
  // A control that has the focus keeps the arrows and Space, but never the clicker's page keys.
  const taken = target.closest(
    key === " " ? ".gdviz-player, input, select, button" : ".gdviz-player, input, select",
  );

  if (key.toLowerCase() === "s") (current < 0 ? enter : leave)();
  else if (current < 0) return;
  else if (key === "Escape") leave();
  else if (taken && !key.startsWith("Page")) return;
  else if (BACK.includes(key) || (key === " " && event.shiftKey)) back();
  else if (FORWARD.includes(key)) forward();
  else if (key === "Home" || key === "End") turnTo(key === "Home" ? 0 : slides.length - 1, false);
  else return;
  event.preventDefault();
}

// Keys are caught on their way down, because a player stops them from bubbling up.
addEventListener("keydown", onKey, { capture: true });
addEventListener("resize", fit);
one("#present").onclick = enter;
one("#leave").onclick = leave;
one("#back").onclick = back;
one("#forward").onclick = forward;

// A player arrives after the page, and its caption can grow by a line.
const sizes = new ResizeObserver(() => fits() || requestAnimationFrame(fit));
for (const player of main.querySelectorAll(".gdviz-saved")) sizes.observe(player);

const [, number] = location.hash.match(/^#slide-(\d+)$/) ?? [];
if (number) turnTo(Number(number) - 1, false);
