// Joins a player to its kernel: one request in flight, and the newest waiting behind it.
// Python records a slice at a time, so while work is left this asks for more.

import { Player } from "./player.js";
import { isPublished, PublishedPlayer } from "./published.js";
import { putAwayStill } from "./still.js";
import { unpack, unpackTables } from "./unpack.js";

/** @import {Cursor, FrameTable, Request, Scene} from "./types.js" */
/**
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {(event: string, listener: () => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 * @property {(message: object) => void} send
 */

const WAIT_MS = 1200;
const WAITING = "Waiting for Python. If its kernel is not busy, try again, or run all the cells.";
const GONE = "This figure has lost its kernel. Run all the cells again.";

const PACKETS = ["_shown", "_neighbours"];

/**
 * @param {Model} model
 * @returns {DataView<ArrayBuffer>[]}
 */
function packetsOf(model) {
  return PACKETS.map((name) => model.get(name)).filter((data) => data?.byteLength);
}

class Link {
  /**
   * @param {Model} model
   * @param {Scene} scene
   */
  constructor(model, scene) {
    this.model = model;
    this.player = new Player(scene, (request) => this.ask(request));
    /** @type {(Request & {ticket: string}) | undefined} */
    this.flying = undefined;
    /** @type {Request | undefined} */
    this.waiting = undefined;
    this.timer = 0;
    this.sent = 0; // when the request in flight left

    /** @type {WeakMap<DataView, Promise<Map<string, FrameTable>>>} */
    this.unpacked = new WeakMap();
    this.queue = Promise.resolve();
    this.last = "";
    this.moves = -1; // how often Python had moved the figure when it was last heard
    this.busySince = 0;
    this.closed = false;
    this.player.caption.stop.onclick = () => this.ask({ kind: "stop" });
  }

  /** @param {Request} request */
  ask(request) {
    // When a cell fails, JupyterLite drops every message that waits behind it. So ask again.
    if (this.flying && request.kind !== "more" && performance.now() - this.sent > WAIT_MS) {
      this.flying = undefined;
      this.last = "";
    }
    const repeated = Boolean(request.values) && JSON.stringify(request) === this.last;
    this.waiting = this.flying && !repeated ? request : undefined;
    if (this.flying && !repeated) this.warnLater();
    if (this.flying || repeated) return;
    if (request.kind !== "more") {
      this.last = JSON.stringify(request);
      this.warnLater();
    }
    this.flying = { ...request, ticket: String(Math.random()) };
    this.sent = performance.now();
    this.player.root.ariaBusy = "true";
    try {
      this.model.send(this.flying);
    } catch {
      this.land(GONE); // JupyterLab gives no other sign that a kernel was shut down
    }
  }

  warnLater() {
    this.timer ||= setTimeout(() => this.report(WAITING), WAIT_MS);
  }

  /** @param {string} trouble */
  report(trouble) {
    this.player.trouble = trouble;
    this.player.notify("");
  }

  /** Stops waiting for an answer. */
  land(trouble = "") {
    clearTimeout(this.timer);
    this.timer = 0;
    if (trouble) this.player.caption.showProgress(null, false);
    this.flying = this.waiting = undefined;
    this.player.root.ariaBusy = "false";
    if (trouble !== this.player.trouble) this.report(trouble);
  }

  /** Reads the model's state. States are unpacked in the order that they came. */
  hear() {
    const cursor = this.model.get("_cursor");
    if (!cursor) return; // the widget is closed
    const recordings = packetsOf(this.model).map((data) => {
      if (!this.unpacked.has(data)) this.unpacked.set(data, unpackTables(data));
      return /** @type {Promise<Map<string, FrameTable>>} */ (this.unpacked.get(data));
    });
    this.queue = this.queue.then(async () => this.settle(cursor, await Promise.all(recordings)));
    return this.queue;
  }

  /**
   * @param {Cursor} cursor
   * @param {Map<string, FrameTable>[]} recordings
   */
  settle(cursor, recordings) {
    const { player, waiting } = this;
    const answered = this.flying?.ticket === cursor.ticket ? this.flying : undefined;
    // Keep the table on show, for the hand may have moved on to one that the new ones lack.
    const kept = new Map(player.table ? [[player.values.join(), player.table]] : []);
    player.recordings = [...recordings, kept];
    if (answered) this.land();
    if (answered && cursor.error) player.notify(cursor.error);

    const moved = cursor.moves !== this.moves;
    this.moves = cursor.moves;
    if ((moved && !answered?.values) || cursor.error) this.last = "";
    const quiet = !this.flying?.values && !waiting && !player.held && !cursor.pending;
    const news = moved || (answered && (cursor.error || answered.kind === "stop"));
    if (news && (quiet || (player.trailing && answered))) player.values = cursor.values;
    if (news && quiet && (!answered || cursor.step !== answered.step)) {
      player.transport?.stop();
      player.step = cursor.step;
    }
    player.show();

    const busy = cursor.progress !== null;
    this.busySince = busy ? this.busySince || performance.now() : 0;
    const long = busy && performance.now() - this.busySince > WAIT_MS;
    player.caption.showProgress(long ? cursor.progress : null, cursor.pending);
    if (answered && waiting) this.ask(waiting);
    else if (busy && !this.flying && !this.closed) this.ask({ kind: "more" });
  }
}

/**
 * @param {Model} model
 * @param {Scene} scene
 * @returns {Promise<[Player, () => void]>} The player, and what parts it from its kernel.
 */
async function linked(model, scene) {
  const link = new Link(model, scene);
  // Jupyter changes all traits at once. marimo changes one at a time, in any order.
  let due = false;
  const changed = async () => {
    if (due) return;
    due = true;
    await Promise.resolve();
    due = false;
    link.hear();
  };
  /** @type {Record<string, () => void>} */
  const listeners = {
    ...Object.fromEntries(["_cursor", ...PACKETS].map((name) => [`change:${name}`, changed])),
    comm_live_update: () => link.land(GONE), // comes on a restart, and not on a reconnection
  };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  await link.hear();
  const part = () => {
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
    clearTimeout(link.timer);
    link.closed = true;
  };
  return [link.player, part];
}

/**
 * @param {Model} model
 * @param {Scene} scene
 * @returns {Promise<[Player]>}
 */
async function unlinked(model, scene) {
  const recordings = await Promise.all(packetsOf(model).map(unpackTables));
  const amongControls = model.get("_noted") !== "itself";
  return [new PublishedPlayer(scene, model.get("_cursor"), recordings, amongControls)];
}

/**
 * Python closes a player that a callback showed, once no view of it is left.
 * @param {Model} model
 * @param {number} change
 */
function countView(model, change) {
  try {
    if (model.get("_counted")) model.send({ kind: "view", change });
  } catch {
    // Its kernel has gone, and the player with it.
  }
}

/**
 * @param {Model} model
 * @param {HTMLElement} host
 */
export async function renderWidget(model, host) {
  const packet = model.get("_scene");
  if (!packet) return;
  const open = isPublished(model.get("_id")) ? unlinked : linked;
  const [player, part] = await open(model, await unpack(packet));
  host.append(player.root);
  const bringBack = model.get("_noted") ? putAwayStill(player.root) : undefined;
  countView(model, 1);
  return () => {
    countView(model, -1);
    part?.();
    bringBack?.();
    player.dispose();
  };
}
