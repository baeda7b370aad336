// What an attestation says. `null` stands for a value that stayed hidden.

import {
  anything,
  either,
  integer,
  list,
  maybe,
  nullable,
  object,
  oneOf,
  optional,
  pair,
  string,
} from './shape.js';

/**
 * @typedef {[name: string, value: string | null][]} Pairs
 * @typedef {{ before: string, after: string }} Context
 * @typedef {{ selector: string, type: string, format?: string | null, context?: Context | null }} Item
 * @typedef {Item & { value: string }} Field
 * @typedef {Item & { op: string, value: string | string[] }} Claim
 * @typedef {Item & { scale?: number | null, points: string[] }} Commitment
 * @typedef {{ opaque: number } | (string | number)[]} Body
 * @typedef {{ method: string, path: (string | null)[], query: Pairs, headers: Pairs, body?: Body | null }} Request
 * @typedef {{ status: number, headers: Pairs }} Response
 * @typedef {{ request: Request, response: Response, fields: Field[], claims: Claim[], commitments: Commitment[] }} Exchange
 * @typedef {'mpc' | 'split' | 'proxy'} Mode
 * @typedef {'verifier' | 'prover'} Route
 */

/**
 * @typedef {object} Payload
 * @property {1} v
 * @property {string} iss The verifier that vouches.
 * @property {number} iat When it signed, in seconds since 1970.
 * @property {number} observed_at When the site's answer was fixed.
 * @property {string} jti A unique id.
 * @property {string | null} [aud] Whom the proof is for.
 * @property {string | null} [nonce] The audience's challenge.
 * @property {{ jwk: unknown } | null} [cnf] The key that signs presentations.
 * @property {Mode} mode
 * @property {string[]} [options] The protocol's options that were used, such as `garbled-proof`.
 * @property {Route} route
 * @property {'webpki' | 'custom'} trust
 * @property {string} [site] Absent if the site is hidden among `sites`.
 * @property {string[]} [sites]
 * @property {number | null} [port]
 * @property {{ version: string, suite: string, group: string }} tls
 * @property {Exchange[]} exchanges
 */

export const MODE = oneOf('mpc', 'split', 'proxy');
export const ROUTE = oneOf('verifier', 'prover');

const pairs = list(pair(string, nullable(string)));
const item = {
  selector: string,
  type: string,
  format: maybe(string),
  context: maybe(object({ before: string, after: string })),
};
const body = either(object({ opaque: integer() }), list(either(string, integer())));

const exchange = object({
  request: object({
    method: string,
    path: list(nullable(string)),
    query: pairs,
    headers: pairs,
    body: maybe(body),
  }),
  response: object({ status: integer(0, 65535), headers: pairs }),
  fields: list(object({ ...item, value: string })),
  claims: list(object({ ...item, op: string, value: either(string, list(string)) })),
  commitments: list(object({ ...item, scale: maybe(integer(0, 255)), points: list(string) })),
});

export const PAYLOAD_MEMBERS = {
  v: integer(),
  iss: string,
  iat: integer(),
  observed_at: integer(),
  jti: string,
  aud: maybe(string),
  nonce: maybe(string),
  cnf: maybe(object({ jwk: anything })),
  mode: MODE,
  options: optional(list(string)),
  route: ROUTE,
  trust: oneOf('webpki', 'custom'),
  site: optional(string),
  sites: optional(list(string)),
  port: maybe(integer(0, 65535)),
  tls: object({ version: string, suite: string, group: string }),
  exchanges: list(exchange),
};

/**
 * The value of each header with this lower-case name.
 * @param {Pairs} headers
 * @param {string} name
 */
export function headerValues(headers, name) {
  return headers.filter(([found]) => found.toLowerCase() === name).map(([, value]) => value);
}
