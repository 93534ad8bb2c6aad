// The JupyterLab extension: a notebook's Present button, and a Run All that keeps the reader's place.
// It changes nothing in the notebook, and stores no setting.

import { Deck } from "./deck.js";

const RUN_ALL = ["notebook:run-all-cells", "runmenu:run-all"];
const AFTERMATH_MS = 1500; // for the last figures to take their size

/** @param {any} app */
const notebookOf = (app) =>
  app.shell.currentWidget?.content?.notebookConfig ? app.shell.currentWidget.content : undefined;

/** @param {any} cell */
const slideType = (cell) => cell.model.getMetadata("slideshow")?.slide_type ?? "";

/**
 * @param {any} book
 * @returns {Promise<Deck>}
 */
async function present(book) {
  // Every cell must be in the page. In the other modes JupyterLab gets there by itself.
  const config = book.notebookConfig;
  const windowed = config.windowingMode === "full";
  if (windowed) book.notebookConfig = { ...config, windowingMode: "none" };
  await Promise.all(book.widgets.map((/** @type {any} */ cell) => cell.ready));
  const blocks = book.widgets.map((/** @type {any} */ cell) => ({
    element: cell.node,
    type: slideType(cell),
    opens: true,
    heading: cell.model.type === "markdown" && /^#{1,3} /.test(cell.model.sharedModel.getSource()),
  }));
  book.outerNode.tabIndex = -1;
  const deck = new Deck(blocks, book.outerNode, (place) => {
    book.node.classList.toggle("gdviz-stage", place !== null);
    if (place === null && windowed) book.notebookConfig = config;
  });
  return deck;
}

/**
 * Holds the cell at the top of the window still, until the run is over or the reader scrolls.
 * @param {any} book
 * @param {Promise<unknown>} running
 * @param {{cell: any, top: number, active: number}} place
 */
function keepPlace(book, running, { cell, top, active }) {
  const held = new AbortController();
  for (const kind of ["wheel", "touchmove", "keydown", "pointerdown"])
    addEventListener(kind, () => held.abort(), { capture: true, signal: held.signal });
  running.catch(() => {}).then(() => setTimeout(() => held.abort(), AFTERMATH_MS));
  (function hold() {
    if (held.signal.aborted || cell.isDisposed) return;
    if (book.node.querySelector("[data-mime-type$=stderr] .ansi-red-fg")) return; // an error to see
    if (book.activeCellIndex !== active) book.activeCellIndex = active;
    if (cell.node.offsetParent)
      book.outerNode.scrollTop += cell.node.getBoundingClientRect().top - top;
    else book.scrollToCell(cell);
    requestAnimationFrame(hold);
  })();
}

/** @param {any} book */
function placeIn(book) {
  const edge = book.outerNode.getBoundingClientRect().top;
  const seen = book.widgets.find(
    (/** @type {any} */ each) => each.node.getBoundingClientRect().bottom > edge,
  );
  // Just after a notebook opens, its cells have no size yet.
  const top = seen ? seen.node.getBoundingClientRect().top : Infinity;
  return {
    cell: seen ?? book.widgets[0],
    top: Math.min(top, edge + innerHeight),
    active: book.activeCellIndex,
  };
}

/** @param {any} book */
const usesGdviz = (book) =>
  book.widgets.some((/** @type {any} */ cell) =>
    /^(import|from) gdviz/m.test(cell.model.sharedModel.getSource()),
  );

/** @param {any} app */
export function activate(app) {
  /** @type {Deck | undefined} */
  let deck;
  app.commands.addCommand("gdviz:run-all", {
    label: "Run all",
    caption: "Run all the cells, and stay here",
    async execute() {
      // The toolbar is there before the cells and the kernel are.
      const panel = app.shell.currentWidget;
      await Promise.all([panel.revealed, panel.sessionContext?.ready]);
      if (panel !== app.shell.currentWidget) return;
      note();
      await app.commands.execute(RUN_ALL[0]);
    },
  });
  app.commands.addCommand("gdviz:present", {
    label: "Present",
    caption: "Show this notebook as slides. PageDown and PageUp turn them, and Escape leaves.",
    async execute() {
      const book = notebookOf(app);
      if (!book) return;
      const shown = await present(book);
      deck?.leave();
      deck = shown;
      const runAll = () => app.commands.execute(RUN_ALL[0]);
      deck.remote.prepend(deck.button("▸▸", "Run all", runAll));
      deck.enter(0);
    },
  });
  // Only an exported JupyterLite puts this in its toolbar.
  app.commands.addCommand("gdviz:download", {
    label: "Kept in this browser only. Download",
    caption:
      "Your work is on no server, and clearing this browser's data deletes it. Download a copy.",
    async execute() {
      await app.shell.currentWidget.context.save();
      await app.commands.execute("docmanager:download");
    },
  });

  // JupyterLab tells of a command only once it has begun to scroll, so the place is noted before.
  /** @type {ReturnType<typeof placeIn>} */
  let place;
  const note = () => {
    place = notebookOf(app) && placeIn(notebookOf(app));
  };
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, note, { capture: true });
  app.commands.commandExecuted.connect(
    (/** @type {any} */ _, /** @type {any} */ { id, result }) => {
      const book = notebookOf(app);
      if (deck && deck.current >= 0) return;
      if (RUN_ALL.includes(id) && book?.widgets.includes(place?.cell) && usesGdviz(book))
        keepPlace(book, result, place);
    },
  );

  // A link to the next lesson goes on with the slides. A hidden JupyterLab could not open it.
  let following = false;
  addEventListener(
    "click",
    ({ target }) => {
      following = Boolean(
        /** @type {Element} */ (target).closest(".gdviz-stage a[href*='.ipynb']"),
      );
      if (following) deck?.leave();
    },
    { capture: true },
  );

  async function onOpen() {
    const [panel, book] = [app.shell.currentWidget, notebookOf(app)];
    if (!book) return;
    await panel.context.ready;
    // lab.css keeps what these print out of sight while the answer above them is folded.
    for (const cell of usesGdviz(book) ? book.widgets : [])
      cell.node.dataset.slide = slideType(cell);
    if (following && !book.node.contains(deck?.stage)) {
      following = false;
      await app.commands.execute("gdviz:present");
    }
  }
  app.shell.currentChanged.connect(onOpen);
  onOpen();
}
