// The shapes of what Python sends. gdviz/scenes describes each of them.

/** @typedef {Float32Array | Float64Array} Floats */
/** @typedef {{base: Floats, terms: Record<string, Floats>}} Affine */
/**
 * @typedef {object} Mark
 * @property {"line" | "points" | "arrow" | "area" | "text" | "field" | "links"} kind
 * @property {Affine[]} coordinates
 * @property {string} colour
 * @property {number} size
 * @property {number} opacity
 * @property {boolean} dashed
 * @property {"dot" | "ring" | "star" | "square"} symbol
 * @property {number} trail
 * @property {boolean} pinned
 * @property {string | null} edge
 * @property {string} text
 * @property {number[]} offset
 * @property {number} room
 * @property {[column: string, product: number, row: number, zero: number, gain: number] | null} reading
 * @property {number[]} places
 * @property {Template[]} tip
 * @property {string} label
 * @property {boolean} secret
 */
/** @typedef {{label: string, span: number[], ticks: [number, string][], scale: string, name: string}} Axis */
/** @typedef {{heights: Floats, tones: Floats, lights: Floats}} Surface */
/** @typedef {{inputs: Floats, side: number, products: [number, boolean, string][]}} Field */
/** @typedef {[text: string, colour: string, place: number[], side: number[], frame: number]} Tag */
/** @typedef {Record<"slack" | "spill" | "tall" | "stretch" | "hidden" | "graze" | "ray" | "piece" | "underside" | "etching" | "halo" | "shortest" | "crowded" | "link" | "heavy" | "wedge", number> & {shadow: number[], classes: string[]}} Conventions */
/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {Axis[]} axes
 * @property {Mark[]} marks
 * @property {boolean} equal
 * @property {number[]} view
 * @property {string[]} handles
 * @property {Floats[]} rail
 * @property {Surface | null} surface
 * @property {Record<string, Field>} fields
 * @property {number} prominence
 * @property {string} note
 */
/**
 * @typedef {object} Slider
 * @property {string} name
 * @property {string} label
 * @property {number} value
 * @property {number[]} stops
 * @property {[string, number][]} presets
 * @property {boolean} coloured
 * @property {string[]} choices
 */
/** @typedef {[string, string | null, string | null][]} Template */
/** @typedef {Record<string, string>} Colours */
/**
 * @typedef {object} Scene
 * @property {Panel[]} panels
 * @property {Template[][]} readout
 * @property {Layout["arrangements"]} arrangements
 * @property {string} title
 * @property {string | null} theme
 * @property {Conventions} conventions
 * @property {Record<string, string>} regimes
 * @property {Slider[]} sliders
 * @property {string} clock
 * @property {boolean} reveal
 * @property {Floats} pace
 * @property {Record<string, Colours>} themes
 * @property {Record<string, string>} verdicts
 */
/** @typedef {{status: string, text: string, brief: string, label: string, colour: string, regime: string}} Verdict */
/** @typedef {{panels: Panel[], readout: Template[][], arrangements: Record<string, {cells: number[][], height: number}>}} Layout */
/**
 * @typedef {object} FrameTable
 * @property {number} frames
 * @property {Verdict[]} verdicts
 * @property {Record<string, Floats>} columns
 * @property {Layout} [layout]
 * @property {Axis[]} axes
 * @property {Record<string, Tag[]>} tags
 * @property {Record<string, string>} words
 * @property {number | null} featured
 */
/**
 * What is on show of a table.
 * @typedef {object} Moment
 * @property {number} end The frame up to which paths are drawn.
 * @property {number} frame That of the point. It is an earlier one under the pointer.
 * @property {number} focus The frame whose step the arrows and the readout explain.
 * @property {number} ahead The share of the way to the next frame that the point has travelled.
 */
/** @typedef {{kind: "drag" | "release" | "more" | "stop", values?: number[], step?: number | null}} Request */
/**
 * What Python shows, and which request it answers.
 * @typedef {object} Cursor
 * @property {number[]} values
 * @property {number | null} step
 * @property {number} moves How often the figure has been moved.
 * @property {boolean} pending Whether the run that was asked for is still being recorded.
 * @property {number | null} progress The share that is done of any work that is left.
 * @property {string} ticket
 * @property {string} error
 */
/** @typedef {{colours: Colours, unit: number, font: string}} Look `unit` is 1 px, or more on a big screen. */
/**
 * Maps a point of the unit square or cube to the canvas.
 * @typedef {object} Projection
 * @property {(u: number, v: number, w: number) => number} x
 * @property {(u: number, v: number, w: number) => number} y
 * @property {number[]} box left, top, width and height
 * @property {import("./ground.js").Ground} [ground]
 */
/** @typedef {{pen: CanvasRenderingContext2D, look: Look, width: number, height: number, density: number}} Sheet */

export {};
