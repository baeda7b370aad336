// The Keccak permutation and two of its hashes (FIPS 202), which WebCrypto lacks.

const MASK = (1n << 64n) - 1n;

/**
 * @param {bigint} lane
 * @param {number} by
 */
function rotate(lane, by) {
  return ((lane << BigInt(by)) | (lane >> BigInt(64 - by))) & MASK;
}

/**
 * Applies Keccak-f[1600] in place.
 * @param {Uint8Array} state 200 bytes.
 */
export function permute(state) {
  const view = new DataView(state.buffer, state.byteOffset, 200);
  const get = (/** @type {number} */ x, /** @type {number} */ y) =>
    view.getBigUint64(8 * (x % 5) + 40 * y, true);
  const set = (/** @type {number} */ x, /** @type {number} */ y, /** @type {bigint} */ lane) =>
    view.setBigUint64(8 * x + 40 * y, lane, true);
  const five = [0, 1, 2, 3, 4];
  const parity = (/** @type {number} */ x) => five.reduce((sum, y) => sum ^ get(x, y), 0n);
  let register = 1;
  for (let round = 0; round < 24; round++) {
    // θ
    for (const [x, effect] of five.map((x) => parity(x + 4) ^ rotate(parity(x + 1), 1)).entries()) {
      for (const y of five) set(x, y, get(x, y) ^ effect);
    }
    // ρ and π
    for (let t = 0, x = 1, y = 0, moving = get(1, 0); t < 24; t++) {
      [x, y] = [y, (2 * x + 3 * y) % 5];
      const displaced = get(x, y);
      set(x, y, rotate(moving, (((t + 1) * (t + 2)) / 2) % 64));
      moving = displaced;
    }
    // χ
    for (const y of five) {
      const row = five.map((x) => get(x, y) ^ (~get(x + 1, y) & get(x + 2, y)));
      for (const [x, lane] of row.entries()) set(x, y, lane);
    }
    // ι, with the round constants from their shift register
    for (let j = 0; j < 7; j++) {
      if (register & 1) set(0, 0, get(0, 0) ^ (1n << BigInt(2 ** j - 1)));
      register = ((register << 1) ^ (register & 0x80 ? 0x71 : 0)) & 0xff;
    }
  }
}

/**
 * @param {Uint8Array} state
 * @param {number} at
 * @param {number} byte
 */
export function xorByte(state, at, byte) {
  state[at] = (state[at] ?? 0) ^ byte;
}

/**
 * @param {number} rate
 * @param {number} suffix
 * @param {Uint8Array} message
 * @param {number} length
 */
function sponge(rate, suffix, message, length) {
  const state = new Uint8Array(200);
  for (const [at, byte] of message.entries()) {
    xorByte(state, at % rate, byte);
    if (at % rate === rate - 1) permute(state);
  }
  xorByte(state, message.length % rate, suffix);
  xorByte(state, rate - 1, 0x80);
  const output = new Uint8Array(length);
  for (let at = 0; at < length; at += rate) {
    permute(state);
    output.set(state.subarray(0, Math.min(rate, length - at)), at);
  }
  return output;
}

/** @param {Uint8Array} message */
export function sha3_512(message) {
  return sponge(72, 0x06, message, 64);
}

/**
 * @param {Uint8Array} message
 * @param {number} length
 */
export function shake256(message, length) {
  return sponge(136, 0x1f, message, length);
}
