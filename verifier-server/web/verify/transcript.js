// Merlin transcripts: the part of STROBE-128 from which range proofs draw their challenges.

import { fromInteger, utf8 } from './bytes.js';
import { permute, xorByte } from './keccak.js';

const RATE = 166;
// STROBE's flags for its operations meta-AD, AD and PRF.
const META = 0x12;
const DATA = 0x02;
const CHALLENGE = 0x07;

export class Transcript {
  #state = new Uint8Array(200);
  #position = 0;
  #operationStart = 0;

  /** @param {string} label */
  constructor(label) {
    this.#state.set([1, RATE + 2, 1, 0, 1, 96, ...utf8('STROBEv1.0.2')]);
    permute(this.#state);
    this.#operate(META, utf8('Merlin v1.0'));
    this.append('dom-sep', utf8(label));
  }

  clone() {
    const copy = new Transcript('');
    copy.#state.set(this.#state);
    copy.#position = this.#position;
    copy.#operationStart = this.#operationStart;
    return copy;
  }

  /**
   * @param {string} label
   * @param {Uint8Array} message
   */
  append(label, message) {
    this.#operate(META, [...utf8(label), ...fromInteger(message.length, 4)]);
    this.#operate(DATA, message);
  }

  /**
   * @param {string} label
   * @returns {Uint8Array} 64 bytes that depend on all that came before
   */
  challenge(label) {
    const length = 64;
    this.#operate(META, [...utf8(label), ...fromInteger(length, 4)]);
    this.#operate(CHALLENGE, []);
    if (this.#position > 0) this.#endBlock();
    const bytes = this.#state.slice(0, length);
    this.#state.fill(0, 0, length);
    this.#position = length;
    return bytes;
  }

  /**
   * @param {number} flags
   * @param {Iterable<number>} data
   */
  #operate(flags, data) {
    const previousStart = this.#operationStart;
    this.#operationStart = this.#position + 1;
    for (const byte of [previousStart, flags, ...data]) {
      xorByte(this.#state, this.#position++, byte);
      if (this.#position === RATE) this.#endBlock();
    }
  }

  #endBlock() {
    xorByte(this.#state, this.#position, this.#operationStart);
    xorByte(this.#state, this.#position + 1, 0x04);
    xorByte(this.#state, RATE + 1, 0x80);
    permute(this.#state);
    this.#position = 0;
    this.#operationStart = 0;
  }
}
