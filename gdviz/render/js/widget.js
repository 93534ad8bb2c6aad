// Joins a player to its kernel: one request in flight, and the newest waiting behind it.

import { Player } from "./player.js";
import { unpack, unpackTakes } from "./unpack.js";

/** @import {Request, Take} from "./types.js" */
/**
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {(event: string, listener: () => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 * @property {(message: object) => void} send
 */

const PATIENCE = 1200; // ms
const WAITING = "Waiting for Python. If its kernel is not busy, run this cell again.";
const GONE = "This figure has lost its kernel. Run its cell again.";

class Link {
  /**
   * @param {Model} model
   * @param {import("./types.js").Scene} scene
   */
  constructor(model, scene) {
    this.model = model;
    this.player = new Player(scene, (request) => this.ask(request));
    /** @type {(Request & {ticket: string}) | undefined} */
    this.flying = undefined;
    /** @type {Request | undefined} */
    this.waiting = undefined;
    this.timer = 0;

    /** @type {WeakMap<DataView, Promise<Map<string, Take>>>} */
    this.unpacked = new WeakMap();
    this.queue = Promise.resolve();
    this.last = "";
  }

  /** @param {Request} request */
  ask(request) {
    const repeated = JSON.stringify(request) === this.last;
    this.waiting = this.flying && !repeated ? request : undefined;
    if (this.flying || repeated) return;
    this.last = JSON.stringify(request);
    this.flying = { ...request, ticket: String(Math.random()) };
    this.timer = setTimeout(() => this.report(WAITING), PATIENCE);
    this.player.root.ariaBusy = "true";
    try {
      this.model.send(this.flying);
    } catch {
      this.land(GONE); // JupyterLab gives no other sign that a kernel was shut down
    }
  }

  /** @param {string} trouble */
  report(trouble) {
    this.player.trouble = trouble;
    this.player.notify("");
  }

  /** Stops waiting for an answer. */
  land(trouble = "") {
    clearTimeout(this.timer);
    this.flying = this.waiting = undefined;
    this.player.root.ariaBusy = "false";
    this.report(trouble);
  }

  /** Takes in the model's state. States are unpacked in the order that they came. */
  hear() {
    const cursor = this.model.get("_cursor");
    if (!cursor) return; // the widget is closed
    const packets = ["_single", "_cross"]
      .map((name) => this.model.get(name))
      .filter((data) => data.byteLength);
    const recordings = packets.map((data) => {
      if (!this.unpacked.has(data)) this.unpacked.set(data, unpackTakes(data));
      return /** @type {Promise<Map<string, Take>>} */ (this.unpacked.get(data));
    });
    this.queue = this.queue.then(async () => this.settle(cursor, await Promise.all(recordings)));
    return this.queue;
  }

  /**
   * @param {{values: number[], step: number | null, ticket: string, error: string}} cursor
   * @param {Map<string, Take>[]} recordings
   */
  settle(cursor, recordings) {
    const { player, waiting } = this;
    const answered = this.flying?.ticket === cursor.ticket ? this.flying : undefined;
    // Keep the take on show, for the hand may have moved on to one that the new cross lacks.
    const kept = new Map(player.take ? [[player.values.join(), player.take]] : []);
    player.recordings = [...recordings, kept];
    if (answered) {
      this.land();
      player.notify(cursor.error);
    }
    if (!answered || cursor.error) this.last = "";
    const quiet = !this.flying && !waiting && !player.held;
    if (quiet || (player.trailing && answered?.cross === false)) player.values = cursor.values;
    if (quiet && (!answered || cursor.step !== answered.step)) {
      player.transport?.stop();
      player.step = cursor.step;
    }
    player.show();
    if (answered && waiting) this.ask(waiting);
  }
}

/**
 * @param {Model} model
 * @param {HTMLElement} host
 */
export async function renderWidget(model, host) {
  const packet = model.get("_scene");
  if (!packet) return;
  const link = new Link(model, await unpack(packet));
  /** @type {Record<string, () => void>} */
  const listeners = {
    "change:_cursor": () => link.hear(),
    comm_live_update: () => link.land(GONE), // comes on a restart, and not on a reconnection
  };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  await link.hear();
  host.append(link.player.root);
  return () => {
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
    clearTimeout(link.timer);
    link.player.dispose();
  };
}
