// Checks a presentation's openings and range proofs against its attestation's commitments.

import { fromBase64url, toInteger, utf8 } from './bytes.js';
import { ensure, quoted } from './error.js';
import { decodeLimbs, limbRange } from './limbs.js';
import { opens, verifyRange } from './pedersen.js';
import { decodePoint } from './ristretto.js';
import { integer, list, object, oneOf, satisfying, string } from './shape.js';
import { readContent } from './token.js';
import { Transcript } from './transcript.js';

/** @import { Claim, Commitment, Field, Payload } from './payload.js' */
/** @import { Token } from './token.js' */

/**
 * @typedef {{ exchange: number, selector: string }} Place
 * @typedef {Place & { limbs: string[], blindings: string[] }} Opening
 * @typedef {Place & { op: string, value: string, proof: string }} RangeClaim
 * @typedef {{ iat: number, aud: string, nonce: string, attestation: string, openings: Opening[], claims: RangeClaim[] }} Presentation
 */

export const OPERATOR = oneOf(
  '==',
  '!=',
  '<',
  '<=',
  '>',
  '>=',
  'in',
  'startswith',
  'endswith',
  'contains',
);

const MAX_ITEMS = 64;
const place = { exchange: integer(), selector: string };
const scalars = list(
  satisfying(
    '32 bytes',
    (value) => typeof value === 'string' && fromBase64url(value)?.length === 32,
  ),
);
const MEMBERS = {
  v: integer(),
  iat: integer(),
  aud: string,
  nonce: string,
  attestation: string,
  openings: list(object({ ...place, limbs: scalars, blindings: scalars })),
  claims: list(object({ ...place, op: OPERATOR, value: string, proof: string })),
};

/** @param {Token} token */
export function readPresentation(token) {
  const presentation = /** @type {Presentation} */ (readContent(token, MEMBERS));
  ensure(
    Math.max(presentation.openings.length, presentation.claims.length) <= MAX_ITEMS,
    'too_large',
    `A presentation holds at most ${MAX_ITEMS} openings and ${MAX_ITEMS} claims.`,
  );
  return presentation;
}

/**
 * Adds to the payload what the presentation proves, and throws if any of it is not proven.
 * @param {Presentation} presentation
 * @param {Token} attestation
 * @param {Payload} payload
 * @returns {Promise<Set<Field | Claim>>} the items that were added
 */
export async function applyPresentation(presentation, attestation, payload) {
  /** @type {Set<Field | Claim>} */
  const added = new Set();
  for (const opening of presentation.openings) {
    const { exchange, commitment } = committed(payload, opening);
    const value = open(commitment, opening);
    ensure(
      value !== undefined,
      'bad_opening',
      `The value given for ${quoted(opening.selector)} is not the one that was committed. Ask for a new presentation.`,
    );
    const field = { ...itemOf(commitment), value };
    exchange.fields.push(field);
    added.add(field);
    await letOthersRun();
  }

  const { aud, nonce } = presentation;
  const binding = new Transcript('jurat-presentation-v1');
  for (const [label, text] of Object.entries({ attestation: attestation.compact, aud, nonce })) {
    binding.append(label, new Uint8Array(await crypto.subtle.digest('SHA-256', utf8(text))));
  }
  for (const { op, value, proof, ...place } of presentation.claims) {
    const { exchange, commitment } = committed(payload, place);
    const point = decodePoint(bytesOf(commitment.points[0]));
    const range = limbRange(commitment, op, value);
    ensure(
      point && range && verifyRange(binding.clone(), point, range, bytesOf(proof)),
      'bad_range_proof',
      `The claim on ${quoted(place.selector)} is not proven. Ask for a new presentation.`,
    );
    const claim = { ...itemOf(commitment), op, value };
    exchange.claims.push(claim);
    added.add(claim);
    await letOthersRun();
  }
  Object.assign(payload, { aud, nonce });
  return added;
}

/**
 * All that says what a committed value means.
 * @param {Commitment} commitment
 */
function itemOf({ selector, type, format, context }) {
  return { selector, type, ...(format != null && { format }), ...(context && { context }) };
}

/**
 * @param {Payload} payload
 * @param {Place} place
 */
function committed(payload, place) {
  const exchange = payload.exchanges[place.exchange];
  const commitment = exchange?.commitments.find(({ selector }) => selector === place.selector);
  ensure(
    exchange && commitment,
    'not_committed',
    `The attestation has no commitment to ${quoted(place.selector)}.`,
  );
  return { exchange, commitment };
}

/**
 * @param {Commitment} commitment
 * @param {Opening} opening
 */
function open(commitment, { limbs, blindings }) {
  const { points } = commitment;
  if (limbs.length !== points.length || blindings.length !== points.length) return undefined;
  const value = decodeLimbs(commitment, limbs.map(integerOf));
  const isRight = (/** @type {string} */ text, /** @type {number} */ at) => {
    const point = decodePoint(bytesOf(text));
    return point && opens(point, integerOf(limbs[at]), integerOf(blindings[at]));
  };
  return value !== undefined && points.every(isRight) ? value : undefined;
}

/** @param {string | undefined} text */
function bytesOf(text) {
  return fromBase64url(text ?? '') ?? new Uint8Array();
}

/** @param {string | undefined} text */
function integerOf(text) {
  return toInteger(bytesOf(text));
}

/** Curve arithmetic in BigInt is slow enough to stall a page or a server. */
function letOthersRun() {
  return new Promise((resolve) => setTimeout(resolve));
}
