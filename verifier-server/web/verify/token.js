// Compact JSON Web Signatures with ES256, and the keys that check them.

import { decodeText, fromBase64url, readText } from './bytes.js';
import { ensure, quoted } from './error.js';
import { integer, isObject, maybe, object, oneOf, optional, satisfying, string } from './shape.js';

/**
 * @typedef {{ compact: string, kid: unknown, isPresentation: boolean }} Token
 * @typedef {{ x: string, y: string, kid?: string, nbf?: number | null, exp?: number | null }} Jwk
 */

/** The longest token that is read, in bytes. */
export const MAX_TOKEN_LENGTH = 128 << 20;
export const TOO_LARGE = 'The file is over 128 MiB, more than any attestation.';
const MAX_HEADER_LENGTH = 4096;
const ATTESTATION = 'jurat+jwt';
const PRESENTATION = 'jurat-presentation+jwt';
const MALFORMED =
  'This is not an attestation, or a part of it is missing. One is three runs of letters and digits, joined by dots.';

/**
 * Takes a token as it may arrive in mail or JSON: wrapped, indented or in quotes. Its signature is not checked.
 * @param {string | Uint8Array} file
 * @returns {Token}
 */
export function parseToken(file) {
  ensure(file.length <= MAX_TOKEN_LENGTH, 'too_large', TOO_LARGE);
  const compact = readText(file)
    .replace(/[ \t\n\f\r]+/g, '')
    .replace(/^"|"$/g, '');
  const [first = '', ...rest] = compact.split('.', 4);
  const header = rest.length === 2 && first.length <= MAX_HEADER_LENGTH && decodeObject(first);
  ensure(header, 'malformed', MALFORMED);
  const { typ, alg, crit, kid } = header;
  ensure(
    typ === ATTESTATION || typ === PRESENTATION,
    'wrong_type',
    'This token is not a Jurat attestation or presentation.',
  );
  ensure(
    alg === 'ES256',
    'unsupported_algorithm',
    'The token is not signed with ES256, the only algorithm that is accepted.',
  );
  ensure(
    crit === undefined,
    'unknown_critical',
    "The token's header demands an extension that this program lacks. Update Jurat.",
  );
  return { compact, kid, isPresentation: typ === PRESENTATION };
}

/**
 * The token's content, if it has these members and needs no others.
 * @param {Token} token
 * @param {Record<string, import('./shape.js').Shape>} members
 * @returns {unknown}
 */
export function readContent(token, members) {
  const content = decodeObject(token.compact.split('.')[1] ?? '');
  ensure(content && !integer()(content.v, 'v'), 'malformed', MALFORMED);
  ensure(
    content.v === 1,
    'unsupported_version',
    `The token has version ${content.v}, and this program reads version 1. Update Jurat.`,
  );
  const { crit = [] } = content;
  ensure(Array.isArray(crit), 'malformed', MALFORMED);
  for (const name of crit) {
    ensure(typeof name === 'string', 'malformed', MALFORMED);
    ensure(
      Object.hasOwn(members, name),
      'unknown_critical',
      `The token cannot be read without its member ${quoted(name)}, which this program does not know. Update Jurat.`,
    );
  }
  const fault = object(members)(content, 'payload');
  ensure(!fault, 'malformed', `The token's content is not valid: ${fault}.`);
  return content;
}

/** @param {string} part */
function decodeObject(part) {
  try {
    const bytes = fromBase64url(part);
    const json = JSON.parse((bytes && decodeText(bytes)) ?? '');
    return isObject(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

const coordinate = satisfying(
  '32 bytes',
  (value) => typeof value === 'string' && fromBase64url(value)?.length === 32,
);

const signingKey = object({
  kty: oneOf('EC'),
  crv: oneOf('P-256'),
  x: coordinate,
  y: coordinate,
  kid: optional(string),
  alg: maybe(oneOf('ES256')),
  use: maybe(oneOf('sig')),
  nbf: maybe(integer()),
  exp: maybe(integer()),
});

/**
 * @param {unknown} candidate
 * @returns {Promise<{ jwk: Jwk, key: CryptoKey } | undefined>} nothing, unless it is a P-256 key for signatures
 */
export async function importKey(candidate) {
  if (signingKey(candidate, 'key')) return undefined;
  const jwk = /** @type {Jwk} */ (candidate);
  const point = { kty: 'EC', crv: 'P-256', x: jwk.x, y: jwk.y };
  const imported = crypto.subtle.importKey(
    'jwk',
    point,
    { name: 'ECDSA', namedCurve: 'P-256' },
    false,
    ['verify'],
  );
  return imported.then(
    (key) => ({ jwk, key }),
    () => undefined,
  );
}

/**
 * @param {Token} token
 * @returns {Uint8Array<ArrayBuffer> | undefined} its signature, if that is well formed
 */
export function signatureOf({ compact }) {
  const signature = fromBase64url(compact.slice(compact.lastIndexOf('.') + 1));
  return signature?.length === 64 ? signature : undefined;
}
