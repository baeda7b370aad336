// The check of an attestation or presentation. This page and the npm package share it.

import { ensure, JuratError } from './error.js';
import { PAYLOAD_MEMBERS } from './payload.js';
import { applyPresentation, readPresentation } from './presentation.js';
import { isObject } from './shape.js';
import { importKey, parseToken, readContent, signatureOf } from './token.js';

/** @import { Claim, Field, Payload } from './payload.js' */
/** @import { Token } from './token.js' */

/**
 * @typedef {object} Reader
 * @property {(kid: string) => Promise<unknown>} keySet Gives the JWKS that the reader trusts.
 * @property {(token: Token, key: CryptoKey) => Promise<boolean>} isSignedBy
 */

/**
 * @typedef {object} Verified
 * @property {Payload} payload With a presentation's openings, claims, audience and nonce merged in.
 * @property {string} kid The id of the verifier's key.
 * @property {{ at: number, items: Set<Field | Claim> }} [presented] What a presentation added, and when.
 */

/** How far two clocks may differ, in seconds. */
const CLOCK_SKEW = 300;

/**
 * Checks every signature, opening and range proof. The audience, nonce and age are the caller's to check.
 * @param {string | Uint8Array} file
 * @param {Reader} reader
 * @returns {Promise<Verified>}
 */
export async function verifyToken(file, reader) {
  const token = parseToken(file);
  if (!token.isPresentation) return authenticate(token, reader);

  const presentation = readPresentation(token);
  const inner = parseToken(presentation.attestation);
  ensure(
    !inner.isPresentation,
    'wrong_type',
    'A presentation must hold an attestation, not another presentation.',
  );
  const { payload, kid } = await authenticate(inner, reader);
  const holder = await importKey(payload.cnf?.jwk);
  ensure(holder, 'no_holder_key', 'The attestation names no holder, so it cannot be presented.');
  ensure(
    signatureOf(token) && (await reader.isSignedBy(token, holder.key)),
    'bad_holder_signature',
    "The presentation was changed, or was not made by the attestation's holder. Ask for a new one.",
  );
  const items = await applyPresentation(presentation, inner, payload);
  return { payload, kid, presented: { at: presentation.iat, items } };
}

/**
 * @param {Verified} verified
 * @param {number} now Seconds since 1970.
 */
export function checkNotInFuture({ payload, presented }, now) {
  const latest = Math.max(payload.iat, payload.observed_at, presented?.at ?? 0);
  ensure(
    latest <= now + CLOCK_SKEW,
    'not_yet_valid',
    "The proof is dated in the future. Check this computer's clock.",
  );
}

/**
 * @param {Token} token
 * @param {Reader} reader
 */
async function authenticate(token, reader) {
  const kid = typeof token.kid === 'string' ? token.kid : '';
  const { jwk, key } = await findKey(await reader.keySet(kid), kid);
  ensure(
    signatureOf(token) && (await reader.isSignedBy(token, key)),
    'bad_signature',
    'The signature is wrong: the attestation was changed or cut short. Ask for the original file.',
  );
  const payload = /** @type {Payload} */ (readContent(token, PAYLOAD_MEMBERS));
  ensure(
    !payload.site !== !payload.sites?.length,
    'malformed',
    'An attestation names either one site or a list of sites.',
  );
  const [made, retired] = [jwk.nbf ?? 0, jwk.exp ?? Number.POSITIVE_INFINITY];
  ensure(
    made - CLOCK_SKEW <= payload.iat && payload.iat <= retired + CLOCK_SKEW,
    'key_not_valid',
    'The attestation is dated to a time when its key was not in service. Ask for a new proof.',
  );
  return { payload, kid };
}

/**
 * @param {unknown} jwks
 * @param {string} kid
 */
async function findKey(jwks, kid) {
  if (!isObject(jwks) || !Array.isArray(jwks.keys)) {
    throw new JuratError(
      'invalid_jwks',
      "This is not a key set. Use the verifier's /.well-known/jwks.json.",
      'verifier',
    );
  }
  for (const candidate of jwks.keys) {
    const found = kid && candidate?.kid === kid && (await importKey(candidate));
    if (found) return found;
  }
  throw new JuratError(
    'unknown_key',
    'The key that signed this is not in the key set. Another verifier signed it, or the key was revoked.',
  );
}
