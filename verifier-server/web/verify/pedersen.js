// Checks openings of Pedersen commitments, and Bulletproofs+ range proofs on them in the encoding of the
// Rust crate tari_bulletproofs_plus.

import { fromInteger, toInteger, utf8 } from './bytes.js';
import { sha3_512, shake256 } from './keccak.js';
import {
  decodePoint,
  derivePoint,
  encodePoint,
  isIdentity,
  ORDER,
  power,
  reduce,
  sumOfMultiples,
} from './ristretto.js';

/** @import { Point } from './ristretto.js' */
/** @import { Transcript } from './transcript.js' */

const BITS = 64;
/** One proof covers two values: the distance to each bound. */
const VALUES = 2;
const SIZE = BITS * VALUES;
const ROUNDS = Math.log2(SIZE);
const PROOF_LENGTH = 1 + 32 * (6 + 2 * ROUNDS);
const BASE_POINT = 0x762d8de04559a6b68ddd82a56a0be3585f5100c561a984a8714ebc6a0aaef2e2n;

/** @type {{ g: Point, h: Point } | undefined} */
let bases;
/** @type {{ left: Point[], right: Point[] } | undefined} */
let vectors;

/** `g` carries a commitment's value, and `h` its blinding. */
function pedersenBases() {
  bases ??= {
    g: /** @type {Point} */ (decodePoint(fromInteger(BASE_POINT, 32))),
    h: derivePoint(sha3_512(utf8('RISTRETTO_MASKING_BASEPOINT_1'))),
  };
  return bases;
}

function vectorBases() {
  const chain = (/** @type {string} */ name, /** @type {number} */ value) => {
    const seed = Uint8Array.of(...utf8(`GeneratorsChain${name}`), ...fromInteger(value, 4));
    const stream = shake256(seed, 64 * BITS);
    return Array.from({ length: BITS }, (_, at) => derivePoint(stream.subarray(64 * at)));
  };
  vectors ??= {
    left: [...chain('G', 0), ...chain('G', 1)],
    right: [...chain('H', 0), ...chain('H', 1)],
  };
  return vectors;
}

/**
 * Whether `point = limb·g + blinding·h`, with both scalars reduced.
 * @param {Point} point
 * @param {bigint} limb
 * @param {bigint} blinding
 */
export function opens(point, limb, blinding) {
  const { g, h } = pedersenBases();
  return (
    limb < ORDER &&
    blinding < ORDER &&
    isIdentity(
      sumOfMultiples([
        [limb, g],
        [blinding, h],
        [-1n, point],
      ]),
    )
  );
}

/**
 * Whether the proof shows that the value behind `point` lies from `low` to `high`.
 * @param {Transcript} transcript
 * @param {Point} point
 * @param {[bigint, bigint]} range
 * @param {Uint8Array} proof
 */
export function verifyRange(transcript, point, [low, high], proof) {
  if (proof.length !== PROOF_LENGTH || proof[0] !== 1) return false;
  const { g, h } = pedersenBases();
  const above = sumOfMultiples([
    [1n, point],
    [-low, g],
  ]);
  const below = sumOfMultiples([
    [high, g],
    [-1n, point],
  ]);
  appendStatement(transcript, [above, below]);

  // The proof's words are d1, A, A1, B, r1, s1, and then L and R for each round.
  let isWellFormed = true;
  const word = (/** @type {number} */ at) => proof.subarray(1 + 32 * at, 33 + 32 * at);
  const scalar = (/** @type {number} */ at) => {
    isWellFormed &&= toInteger(word(at)) < ORDER;
    return toInteger(word(at));
  };
  const receive = (/** @type {string} */ label, /** @type {number} */ at) => {
    const received = decodePoint(word(at));
    isWellFormed &&= received !== undefined && !isIdentity(received);
    transcript.append(label, word(at));
    return received ?? g;
  };
  const challenge = (/** @type {string} */ label) => toInteger(transcript.challenge(label)) % ORDER;

  const [d1, r1, s1] = [scalar(0), scalar(4), scalar(5)];
  const [a, y, z] = [receive('A', 1), challenge('y'), challenge('z')];
  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const [l, r, x] = [receive('L', 6 + 2 * round), receive('R', 7 + 2 * round), challenge('e')];
    return { l, r, x, inverse: invert(x) };
  });
  const [a1, b, e] = [receive('A1', 2), receive('B', 3), challenge('e')];
  if (!isWellFormed) return false;

  // The whole check is one sum that must vanish (Bulletproofs+, section 6.1).
  const yTo = (/** @type {number} */ exponent) => power(y, BigInt(exponent), ORDER);
  const folded = (/** @type {number} */ at) =>
    rounds.reduce(
      (product, { x, inverse }, round) =>
        (product * ((at >> (ROUNDS - 1 - round)) & 1 ? x : inverse)) % ORDER,
      1n,
    );
  const weight = (/** @type {number} */ at) =>
    (z ** BigInt(2 + 2 * Math.floor(at / BITS))) << BigInt(at % BITS);
  const [e2, yInverse, yTop] = [e * e, invert(y), yTo(SIZE + 1)];
  const weightSum = (z ** 2n + z ** 4n) * (2n ** BigInt(BITS) - 1n);
  const ySum = (yTop - y) * invert(y - 1n);

  /** @type {[bigint, Point][]} */
  const terms = [
    [r1 * y * s1 + e2 * (yTop * z * weightSum + (z * z - z) * ySum), g],
    [d1, h],
    [-e2, a],
    [-e, a1],
    [-1n, b],
    [-e2 * yTop * z ** 2n, above],
    [-e2 * yTop * z ** 4n, below],
  ];
  for (const { l, r, x, inverse } of rounds)
    terms.push([-e2 * x * x, l], [-e2 * inverse * inverse, r]);
  for (const [at, base] of vectorBases().left.entries()) {
    terms.push([r1 * e * power(yInverse, BigInt(at), ORDER) * folded(at) + e2 * z, base]);
  }
  for (const [at, base] of vectorBases().right.entries()) {
    terms.push([s1 * e * folded(SIZE - 1 - at) - e2 * (weight(at) * yTo(SIZE - at) + z), base]);
  }
  return isIdentity(sumOfMultiples(terms));
}

/**
 * @param {Transcript} transcript
 * @param {Point[]} commitments
 */
function appendStatement(transcript, commitments) {
  const { g, h } = pedersenBases();
  transcript.append('dom-sep', utf8('Bulletproofs+ Range Proof'));
  // The Rust crate names the two bases the other way round.
  transcript.append('H', encodePoint(g));
  transcript.append('G', encodePoint(h));
  for (const [label, count] of Object.entries({ N: BITS, T: 1, M: VALUES })) {
    transcript.append(label, fromInteger(count, 8));
  }
  for (const commitment of commitments) transcript.append('Ci', encodePoint(commitment));
  for (const _ of commitments) transcript.append('vi - minimum_value', fromInteger(0, 8));
}

/** @param {bigint} scalar */
function invert(scalar) {
  return power(reduce(scalar, ORDER), ORDER - 2n, ORDER);
}
