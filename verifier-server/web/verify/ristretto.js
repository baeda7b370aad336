// The group ristretto255 (RFC 9496). It is not constant-time, so it is for checking public data only.

import { fromInteger, toInteger } from './bytes.js';

/**
 * Extended Edwards coordinates.
 * @typedef {readonly [x: bigint, y: bigint, z: bigint, t: bigint]} Point
 */

/** The number of elements. */
export const ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
const P = 2n ** 255n - 19n;
const D = 37095705934669439343138083508754565189542113879843219016388785533085940283555n;
const SQRT_M1 = 19681161376707505956807079304988542015446066515923890162744021073123829784752n;
const SQRT_AD_MINUS_ONE =
  25063068953384623474111414158702152701244531502492656460079210482610430750235n;
const INVSQRT_A_MINUS_D =
  54469307008909316920995813868745141605393597292927456921205312896311721017578n;

/** @type {Point} */
const IDENTITY = [0n, 1n, 1n, 0n];

/** @type {(value: bigint, modulus?: bigint) => bigint} */
export const reduce = (value, modulus = P) => ((value % modulus) + modulus) % modulus;
/** @type {(value: bigint) => boolean} */
const isNegative = (value) => (reduce(value) & 1n) === 1n;
/** @type {(value: bigint) => bigint} */
const absolute = (value) => reduce(isNegative(value) ? -value : value);

/**
 * @param {bigint} base
 * @param {bigint} exponent
 * @param {bigint} modulus
 */
export function power(base, exponent, modulus) {
  let result = 1n;
  for (const bit of exponent.toString(2)) {
    result = (result * result * (bit === '1' ? base : 1n)) % modulus;
  }
  return reduce(result, modulus);
}

/**
 * SQRT_RATIO_M1 of section 4.2.
 * @param {bigint} u
 * @param {bigint} v
 */
function sqrtRatio(u, v) {
  const cube = reduce(v * v * v);
  const root = reduce(u * cube * power(reduce(u * cube * cube * v), (P - 5n) / 8n, P));
  const check = reduce(v * root * root);
  const isFlipped = check === reduce(-u);
  const needsRotation = isFlipped || check === reduce(-u * SQRT_M1);
  return {
    isSquare: isFlipped || check === reduce(u),
    root: absolute(needsRotation ? root * SQRT_M1 : root),
  };
}

/**
 * @param {Uint8Array} bytes
 * @returns {Point | undefined} nothing, unless the bytes are a canonical encoding
 */
export function decodePoint(bytes) {
  if (bytes.length !== 32) return undefined;
  const s = toInteger(bytes);
  if (s >= P || isNegative(s)) return undefined;
  const [u1, u2] = [reduce(1n - s * s), reduce(1n + s * s)];
  const v = reduce(-D * u1 * u1 - u2 * u2);
  const { isSquare, root } = sqrtRatio(1n, reduce(v * u2 * u2));
  const x = absolute(2n * s * root * u2);
  const y = reduce(u1 * root * root * u2 * v);
  const t = reduce(x * y);
  return isSquare && !isNegative(t) && y !== 0n ? [x, y, 1n, t] : undefined;
}

/** @param {Point} point */
export function encodePoint([x0, y0, z, t]) {
  const [u1, u2] = [reduce((z + y0) * (z - y0)), reduce(x0 * y0)];
  const { root } = sqrtRatio(1n, reduce(u1 * u2 * u2));
  const zInverse = reduce(root * u1 * root * u2 * t);
  const [x, y, denominator] = isNegative(t * zInverse)
    ? [y0 * SQRT_M1, x0 * SQRT_M1, root * u1 * INVSQRT_A_MINUS_D]
    : [x0, y0, root * u2];
  return fromInteger(absolute(denominator * (z - (isNegative(x * zInverse) ? -y : y))), 32);
}

/**
 * The element that 64 uniform bytes stand for (section 4.3.4).
 * @param {Uint8Array} bytes
 */
export function derivePoint(bytes) {
  return add(mapToCurve(bytes.subarray(0, 32)), mapToCurve(bytes.subarray(32, 64)));
}

/**
 * @param {Uint8Array} bytes
 * @returns {Point}
 */
function mapToCurve(bytes) {
  const t = BigInt.asUintN(255, toInteger(bytes));
  const r = reduce(SQRT_M1 * t * t);
  const v = reduce((-1n - r * D) * (r + D));
  const { isSquare, root } = sqrtRatio(reduce((r + 1n) * (1n - D * D)), v);
  const [s, c] = isSquare ? [root, -1n] : [-absolute(root * t), r];
  const n = c * (r - 1n) * (D - 1n) ** 2n - v;
  const [w0, w1, w2, w3] = [2n * s * v, n * SQRT_AD_MINUS_ONE, 1n - s * s, 1n + s * s];
  return [reduce(w0 * w3), reduce(w2 * w1), reduce(w1 * w3), reduce(w0 * w2)];
}

/**
 * The complete addition law, so it also doubles. Coordinates may come out negative.
 * @param {Point} left
 * @param {Point} right
 * @returns {Point}
 */
function add([x1, y1, z1, t1], [x2, y2, z2, t2]) {
  const [a, b] = [((y1 - x1) * (y2 - x2)) % P, ((y1 + x1) * (y2 + x2)) % P];
  const [c, d] = [(2n * D * t1 * t2) % P, (2n * z1 * z2) % P];
  const [e, f, g, h] = [b - a, d - c, d + c, b + a];
  return [(e * f) % P, (g * h) % P, (f * g) % P, (e * h) % P];
}

/**
 * The sum of scalar multiples, four bits at a time with shared doublings.
 * @param {[bigint, Point][]} terms
 */
export function sumOfMultiples(terms) {
  const prepared = terms.map(([scalar, point]) => {
    const multiples = [IDENTITY];
    for (let last = IDENTITY; multiples.length < 16; multiples.push(last)) last = add(last, point);
    return { scalar: reduce(scalar, ORDER), multiples };
  });
  let sum = IDENTITY;
  for (let shift = 252n; shift >= 0n; shift -= 4n) {
    for (let bit = 0; bit < 4; bit++) sum = add(sum, sum);
    for (const { scalar, multiples } of prepared) {
      const digit = Number((scalar >> shift) & 15n);
      if (digit > 0) sum = add(sum, multiples[digit] ?? IDENTITY);
    }
  }
  return sum;
}

/** @param {Point} point */
export function isIdentity([x, y]) {
  return reduce(x) === 0n || reduce(y) === 0n;
}
