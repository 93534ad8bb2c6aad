// Shows cells as slides, for an exported page and for JupyterLab alike.
// Nothing is moved or copied, so every player keeps its state.

const FORWARD_KEYS = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK_KEYS = ["PageUp", "ArrowLeft", "ArrowUp"];
const FITS = [1.3, 1.2, 1.1, 1.05, 1, 0.95, 0.9, 0.85, 0.8, 0.75]; // below the last, scrolling beats squinting

/**
 * A cell, or a part of one. `type` is the slide type of its cell, and `opens` whether it begins it.
 * @typedef {{element: Element, type: string, opens: boolean, heading: boolean}} Block
 */
/**
 * What a press reveals: a fragment, a folded answer, or the run of a figure that waits.
 * @typedef {{shown: boolean, show: (shown: boolean) => void, play?: () => void, element: Element}} Secret
 */

const aPlayerFillsTheScreen = () =>
  document.querySelector(".gdviz-player:is(:fullscreen, .gdviz-filling)");

/** @param {Block[]} blocks */
function divide(blocks) {
  const marked = blocks.some(({ type }) => type.endsWith("slide"));
  /** @type {Block[][]} */
  const slides = [];
  for (const block of blocks.filter(({ type }) => type !== "skip" && type !== "notes")) {
    const begins = marked ? block.opens && block.type.endsWith("slide") : block.heading;
    if (begins || !slides.length) slides.push([]);
    slides[slides.length - 1].push(block);
  }
  return slides;
}

/** @param {Block} block */
const isFragment = ({ type, opens }) => opens && type === "fragment";

/**
 * @param {Block[]} rest The fragment and all that follows it.
 * @returns {Secret}
 */
function fragment(rest) {
  const end = rest.findIndex((block, i) => i && isFragment(block));
  const own = (end < 0 ? rest : rest.slice(0, end)).map(({ element }) => element.classList);
  return {
    element: rest[0].element,
    shown: !own[0].contains("gdviz-awaited"),
    show(shown) {
      for (const classes of own) classes.toggle("gdviz-awaited", !shown);
    },
  };
}

/**
 * @param {Element} element A folded answer, or a player.
 * @returns {Secret}
 */
function secret(element) {
  if (element.matches("details"))
    return {
      element,
      shown: element.hasAttribute("open"),
      show: (shown) => element.toggleAttribute("open", shown),
    };
  const cue = (/** @type {string} */ detail) =>
    element.dispatchEvent(new CustomEvent("gdviz-cue", { detail }));
  return {
    element,
    shown: element.getAttribute("data-waiting") === "false",
    show: (shown) => cue(shown ? "finish" : "rewind"),
    play: () => cue("play"),
  };
}

export class Deck {
  /**
   * @param {Block[]} blocks
   * @param {HTMLElement} stage What holds them, and scrolls if a slide is too tall.
   * @param {(place: number | null) => void} onTurn Gets the slide's index, or null on leaving.
   */
  constructor(blocks, stage, onTurn) {
    this.blocks = blocks;
    this.stage = stage;
    this.onTurn = onTurn;
    this.slides = divide(blocks);
    this.current = -1;
    this.place = document.createElement("output");
    this.place.id = "place";
    this.remote = document.createElement("nav");
    this.remote.className = "gdviz-remote";
    this.remote.ariaLabel = "Slides";
    this.remote.append(
      this.button("‹", "Back", () => this.back()),
      this.place,
      this.button("›", "Forward", () => this.forward()),
      this.button("×", "Leave the slides (Escape)", () => this.leave()),
    );
    this.listening = new AbortController();
    // Players and equations arrive after the page, and a caption can grow by a line.
    this.sizes = new ResizeObserver(() => this.fits() || requestAnimationFrame(() => this.fit()));
  }

  /**
   * @param {string} text
   * @param {string} label
   * @param {() => void} onClick
   */
  button(text, label, onClick) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", textContent: text, title: label, ariaLabel: label });
    button.onclick = onClick;
    return button;
  }

  /** @param {number} index */
  enter(index) {
    if (this.current >= 0 || !this.slides[index]) return;
    this.listening = new AbortController();
    // Keys are caught on their way down, before a player or JupyterLab can take them.
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", (event) => this.onKey(event), options);
    addEventListener("resize", () => this.fit(), options);
    addEventListener("click", (event) => this.afterClick(event), options);
    document.body.classList.add("gdviz-presenting");
    document.body.append(this.remote);
    for (const { element } of this.blocks) this.sizes.observe(element);
    this.turnTo(index, false);
  }

  leave() {
    if (this.current < 0) return;
    const first = this.slides[this.current][0].element;
    this.listening.abort();
    this.sizes.disconnect();
    this.remote.remove();
    document.body.classList.remove("gdviz-presenting");
    for (const { element } of this.blocks)
      element.classList.remove("gdviz-offstage", "gdviz-awaited");
    this.onTurn(null);
    if (this.current) this.holdInView(first);
    this.current = -1;
  }

  /**
   * JupyterLab lays cells out as they come near, which moves those below. So scroll for a while.
   * @param {Element} element
   */
  holdInView(element) {
    const held = AbortSignal.timeout(700);
    let touched = false;
    const letGo = () => {
      touched = true;
    };
    const hold = () => {
      if (held.aborted || touched || this.current >= 0) return;
      for (const kind of ["wheel", "touchmove", "keydown", "pointerdown"])
        addEventListener(kind, letGo, { capture: true, signal: held });
      element.scrollIntoView();
      requestAnimationFrame(hold);
    };
    requestAnimationFrame(hold);
  }

  secrets() {
    const blocks = this.slides[this.current];
    const hidden = "details:not(.source), .gdviz-player[data-waiting]";
    return blocks.flatMap((block, i) => [
      ...(i && isFragment(block) ? [fragment(blocks.slice(i))] : []),
      ...[block.element, ...block.element.querySelectorAll(hidden)]
        .filter((element) => element.matches(hidden))
        .map(secret),
    ]);
  }

  fits() {
    const unbroken = this.stage.querySelectorAll("pre, table, .equation, .cm-scroller");
    return (
      this.stage.scrollHeight <= this.stage.clientHeight &&
      [...unbroken].every((line) => line.scrollWidth <= line.clientWidth)
    );
  }

  /** Takes the largest type that fits with the answers open, so that opening one moves nothing. */
  fit() {
    if (this.current < 0 || aPlayerFillsTheScreen()) return;
    const hidden = this.secrets().filter(({ shown, play }) => !shown && !play);
    for (const each of hidden) each.show(true);
    for (const size of FITS) {
      document.body.style.setProperty("--gdviz-fit", String(size));
      if (this.fits()) break;
    }
    for (const each of hidden) each.show(false);
  }

  /**
   * @param {number} index
   * @param {boolean} revealed Going back, a slide is as the class last saw it.
   */
  turnTo(index, revealed) {
    if (!this.slides[index]) return;
    this.current = index;
    for (const block of this.blocks)
      block.element.classList.toggle("gdviz-offstage", !this.slides[index].includes(block));
    for (const each of this.secrets()) each.show(revealed);
    this.place.textContent = `${index + 1} / ${this.slides.length}`;
    this.onTurn(index);
    this.fit();
    this.stage.scrollTop = 0;
    this.stage.focus({ preventScroll: true });
  }

  forward() {
    const secrets = this.secrets();
    const next = secrets.find(({ shown }) => !shown);
    for (const each of secrets) if (each.shown && each.play) each.show(true); // if still playing
    if (!next) return this.scroll(1) || this.turnTo(this.current + 1, false);
    if (next.play) next.play();
    else next.show(true);
    if (!this.fits()) next.element.scrollIntoView({ block: "nearest" });
  }

  back() {
    const last = this.secrets().findLast(({ shown }) => shown);
    if (last) last.show(false);
    else this.scroll(-1) || this.turnTo(this.current - 1, true);
  }

  /**
   * A slide that is too tall is shown a screen at a time.
   * @param {number} screens
   * @returns {boolean} Whether there was more to show that way.
   */
  scroll(screens) {
    const before = this.stage.scrollTop;
    this.stage.scrollTop += 0.85 * screens * this.stage.clientHeight;
    return Math.abs(this.stage.scrollTop - before) > 20;
  }

  /**
   * After the mouse has used a control, the arrows belong to the slides again.
   * @param {MouseEvent} event
   */
  afterClick(event) {
    const control = /** @type {Element} */ (event.target).closest("button, .gdviz-player");
    const typing = document.activeElement?.matches(":read-write, select");
    if (!event.detail || !control || typing) return;
    setTimeout(() => aPlayerFillsTheScreen() || this.stage.focus({ preventScroll: true }));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key } = event;
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (aPlayerFillsTheScreen() || target.closest("dialog")) return;
    // A control that has the focus keeps its keys, but never the clicker's page keys.
    const controls = `input, select, textarea, canvas, [contenteditable=true]${key === " " ? ", button" : ""}`;
    if (target.closest(controls) && !key.startsWith("Page")) {
      if (key !== "Escape" || target.matches(":read-write")) return;
    }

    if (key === "Escape") this.leave();
    else if (BACK_KEYS.includes(key) || (key === " " && event.shiftKey)) this.back();
    else if (FORWARD_KEYS.includes(key)) this.forward();
    else if (key === "Home") this.turnTo(0, false);
    else if (key === "End") this.turnTo(this.slides.length - 1, false);
    else if (key.toLowerCase() === "f") this.enlarge();
    else if (!this.stage.matches(".jp-Notebook *") || key.length > 1) return;
    // In JupyterLab any other letter would cut, paste or convert a cell that is out of sight.
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  enlarge() {
    const shown = ".gdviz-player:not(.gdviz-offstage *) [aria-label='Full screen']";
    /** @type {HTMLElement | null} */ (this.stage.querySelector(shown))?.click();
  }
}
