// Reads the packets of packing.py.

/** @import {Floats, Take} from "./types.js" */

/**
 * @param {BlobPart} packet
 * @returns {Promise<any>}
 */
export async function unpack(packet) {
  const stream = new Blob([packet]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let at = 4 + new DataView(bytes.buffer).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, at)), (_key, value) => {
    if (value?.floats === undefined) return value;
    const { floats: count, bytes: size } = value;
    const ordered = new Uint8Array(count * size);
    for (let byte = 0; byte < size; byte++) {
      for (let i = 0; i < count; i++) ordered[i * size + byte] = bytes[at++];
    }
    return size === 4 ? new Float32Array(ordered.buffer) : new Float64Array(ordered.buffer);
  });
}

/**
 * @param {BlobPart} packet
 * @returns {Promise<Map<string, Take>>} Takes by their slider values, joined with commas.
 */
export async function unpackTakes(packet) {
  /** @type {{takes: (Take & {values: number[]})[], columns: Record<string, Floats>}} */
  const { takes, columns } = await unpack(packet);
  const rows = takes.reduce((sum, take) => sum + take.frames, 0);
  let first = 0;
  for (const take of takes) {
    take.columns = {};
    for (const [name, all] of Object.entries(columns)) {
      const width = all.length / rows;
      take.columns[name] = all.subarray(first * width, (first + take.frames) * width);
    }
    first += take.frames;
  }
  // Reversed, so that of two takes of one setting the first, which has the asked step, wins.
  return new Map(takes.reverse().map((take) => [take.values.join(), take]));
}
