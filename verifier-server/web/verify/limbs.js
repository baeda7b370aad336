// How committed integers stand for numbers, dates and text.

import { decodeText, fromInteger } from './bytes.js';
import { canonicalDecimal, isDate, toUnits } from './numbers.js';

/** @import { Commitment } from './payload.js' */

/** Added to a signed value, so that limbs are ordered as their values are. */
const OFFSET = 1n << 63n;
const MAX_SCALE = 18;
const TEXT_LIMB_LENGTH = 31;
const MAX_TEXT_LIMBS = 9;
const MAX_TEXT_LENGTH = 256;

/**
 * @param {Commitment} commitment
 * @returns {number | undefined} the decimal places of a committed number
 */
function scaleOf({ type, scale, points }) {
  return type === 'number' && points.length === 1 && scale != null && scale <= MAX_SCALE
    ? scale
    : undefined;
}

/**
 * @param {Commitment} commitment
 * @param {bigint[]} limbs One for each of its points.
 * @returns {string | undefined} the value, if these limbs are the one way to write it
 */
export function decodeLimbs(commitment, limbs) {
  if (commitment.type === 'string') return decodeTextLimbs(limbs);
  const [limb = 0n] = limbs;
  if (limbs.length !== 1 || limb === 0n || limb >= 2n * OFFSET) return undefined;
  if (commitment.type === 'date') {
    const date = String(limb - OFFSET)
      .padStart(8, '0')
      .replace(/(..)(..)$/, '-$1-$2');
    return isDate(date) ? date : undefined;
  }
  const scale = scaleOf(commitment);
  return scale === undefined ? undefined : canonicalDecimal(`${limb - OFFSET}e-${scale}`);
}

/** @param {bigint[]} limbs */
function decodeTextLimbs(limbs) {
  const fits = limbs.every((limb) => limb >> BigInt(8 * TEXT_LIMB_LENGTH) === 0n);
  if (!fits || limbs.length === 0 || limbs.length > MAX_TEXT_LIMBS) return undefined;
  const padded = limbs.flatMap((limb) => [...fromInteger(limb, TEXT_LIMB_LENGTH)]);
  const bytes = padded.slice(0, padded.findLastIndex(Boolean) + 1);
  return bytes.length > MAX_TEXT_LENGTH || bytes.includes(0)
    ? undefined
    : decodeText(Uint8Array.from(bytes));
}

/**
 * The least and the greatest limb for which a claim holds.
 * @param {Commitment} commitment
 * @param {string} op
 * @param {string} bound
 * @returns {[bigint, bigint] | undefined} nothing, if there is none or the claim is not well formed
 */
export function limbRange(commitment, op, bound) {
  const scale = scaleOf(commitment);
  const isDay = commitment.type === 'date' && commitment.points.length === 1 && isDate(bound);
  if (!isDay && (scale === undefined || canonicalDecimal(bound) !== bound)) return undefined;
  const [floor, ceiling] = toUnits(isDay ? bound.replaceAll('-', '') : bound, scale ?? 0);
  /** @type {Map<string, [bigint, bigint]>} */
  const ranges = new Map([
    ['==', [ceiling, floor]],
    ['>=', [ceiling, OFFSET]],
    ['>', [floor + 1n, OFFSET]],
    ['<=', [-OFFSET, floor]],
    ['<', [-OFFSET, ceiling - 1n]],
  ]);
  const range = ranges.get(op);
  if (!range) return undefined;
  const low = range[0] < -OFFSET ? -OFFSET : range[0];
  const high = range[1] >= OFFSET ? OFFSET - 1n : range[1];
  return low <= high ? [low + OFFSET, high + OFFSET] : undefined;
}
