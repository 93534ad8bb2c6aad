// A live player puts away the still before it and the note after it, in any host's markup.

const PATIENCE = 40; // looks for a note, which may reach the page after the player
const LOOK_EVERY = 100; // ms
const HANDOVER = 1000; // ms, in which the playground's next player takes over from its last

/** @type {WeakMap<HTMLElement, number>} How many players keep each element away. */
const keepers = new WeakMap();

/**
 * @param {HTMLElement} box
 * @param {number} change
 */
function keepAway(box, change) {
  const count = (keepers.get(box) ?? 0) + change;
  keepers.set(box, count);
  box.style.setProperty("display", count ? "none" : "", "important");
}

/**
 * With the boxes that the host has put around it alone, for even empty ones take up room.
 * @param {HTMLElement} part
 * @param {Element} player
 * @returns {HTMLElement}
 */
function withWrapping(part, player) {
  const box = part.parentElement;
  if (!box || box.contains(player) || box.textContent?.trim() !== part.textContent?.trim())
    return part;
  const alone = [...box.querySelectorAll("img, canvas")].every((other) => part.contains(other));
  return alone ? withWrapping(box, player) : part;
}

/**
 * @param {Element} player
 * @returns {HTMLElement[]} The note and any still, or nothing if they are not in the page yet.
 */
function standIns(player) {
  const tree = /** @type {Element | ShadowRoot} */ (player.getRootNode());
  const follows = (/** @type {Element} */ other) =>
    player.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
  const notes = tree.querySelectorAll(".gdviz-note");
  const note = /** @type {HTMLElement | undefined} */ ([...notes].find(follows));
  if (!note) return tree instanceof ShadowRoot ? standIns(tree.host) : [];
  const boxes = [withWrapping(note, player)];
  const outputs = boxes[0].parentElement;
  if (!outputs?.contains(player)) return []; // it belongs to a later cell
  if (!note.hasAttribute("data-still")) return boxes;
  const still = [...outputs.querySelectorAll("img")].findLast((image) => !follows(image));
  return still ? [...boxes, withWrapping(still, player)] : [];
}

/**
 * @param {HTMLElement} player
 * @returns {() => void} Brings them back.
 */
export function putAwayStill(player) {
  /** @type {HTMLElement[]} */
  let away = [];
  let timer = 0;
  const look = (left = PATIENCE) => {
    clearTimeout(timer);
    if (away.length) return;
    away = standIns(player);
    for (const box of away) keepAway(box, 1);
    if (left) timer = setTimeout(() => look(left - 1), LOOK_EVERY);
  };
  // A host may build an output outside the page, and bring it in much later.
  const arrival = new ResizeObserver(() => look());
  arrival.observe(player);
  look();
  return () => {
    arrival.disconnect();
    clearTimeout(timer);
    for (const box of away) setTimeout(() => keepAway(box, -1), HANDOVER);
  };
}
