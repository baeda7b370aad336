// Turns a checked proof into elements. Everything that came from the file becomes a text node.

import { printable } from './error.js';
import { noticesFor } from './notices.js';
import { headerValues } from './payload.js';

/** @import { Claim, Exchange, Field, Item, Payload, Request } from './payload.js' */
/** @import { Verified } from './verify.js' */
/** @typedef {Node | string} Content */

/** Longer values are folded away. */
const LONG_VALUE = 600;
/** More than this many characters of one value would stall the page. */
const MAX_SHOWN = 200_000;

/** The notices that bear on whether the proof is true at all. */
const GRAVE = ['split_mode', 'proxy_mode', 'custom_trust', 'hidden_site', 'opaque_body'];
const UNCHECKED = { audience: false, nonce: false, template: false };

const MODES = {
  mpc: 'The prover had neither traffic key until the answer was fixed.',
  split: "The prover did not have the site's traffic key until the answer was fixed.",
  proxy: 'The prover had both traffic keys, and the verifier recorded the connection.',
};
const ROUTES = {
  verifier: 'The verifier looked the site up and dialled it.',
  prover: 'The prover dialled the site.',
};
const OPERATORS = new Map([
  ['==', 'is'],
  ['!=', 'is not'],
  ['<', 'is less than'],
  ['<=', 'is at most'],
  ['>', 'is more than'],
  ['>=', 'is at least'],
  ['in', 'is one of'],
  ['startswith', 'starts with'],
  ['endswith', 'ends with'],
  ['contains', 'contains'],
]);
const DATE_OPERATORS = new Map([
  ['<', 'is before'],
  ['<=', 'is on or before'],
  ['>', 'is after'],
  ['>=', 'is on or after'],
]);

/**
 * @param {string} name A tag, with a class after a dot.
 * @param {...Content} children
 */
export function element(name, ...children) {
  const [tag = 'div', className] = name.split('.');
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {Verified} verified
 * @param {number} now Seconds since 1970.
 * @returns {HTMLElement[]}
 */
export function report(verified, now) {
  const { payload, kid, presented } = verified;
  const notices = noticesFor(payload, UNCHECKED, now);
  const several = payload.exchanges.length > 1;
  return [
    section(
      'Where and when',
      facts([
        ['Site', ...sites(payload)],
        ['Answered', time(payload.observed_at)],
        presented && ['Presented', time(presented.at), ', by the holder of the attestation'],
        payload.aud != null && ['Made for', literal(payload.aud)],
        payload.nonce != null && ['Nonce', literal(payload.nonce)],
      ]),
    ),
    ...payload.exchanges.map((exchange, at) =>
      section(
        several ? `What request ${at + 1} proves` : 'What it proves',
        ...describe(exchange, presented?.items),
      ),
    ),
    section(
      'Before you rely on it',
      element('ul.notices', ...notices.map(({ message }) => element('li', message))),
    ),
    section(
      'What it rests on',
      facts([
        ['Vouched by', literal(payload.iss), ', which must not have colluded with the prover'],
        ['Key', literal(kid)],
        ['Mode', `${payload.mode}. ${MODES[payload.mode]}`],
        payload.options?.[0] ? ['Options', literal(payload.options.join(', '))] : null,
        ['Route', ROUTES[payload.route]],
      ]),
    ),
  ];
}

/**
 * What must be read together with the verdict.
 * @param {Verified} verified
 * @param {number} now Seconds since 1970.
 */
export function warnings({ payload }, now) {
  const grave = noticesFor(payload, UNCHECKED, now).filter(({ code }) => GRAVE.includes(code));
  return grave.map(({ message }) => element('p.warning', message));
}

/**
 * @param {Exchange} exchange
 * @param {Set<Field | Claim>} [presented]
 */
function describe({ request, response, fields, claims, commitments }, presented) {
  const stillHidden = commitments.filter(
    ({ selector }) => !fields.some((field) => field.selector === selector),
  );
  const rows = [
    ...fields.map((field) =>
      row(presented?.has(field) ? 'Opened by the holder' : 'Shown', field, [
        'is ',
        value(field.value),
        ...reading(field),
      ]),
    ),
    ...claims.map((claim) =>
      row(
        presented?.has(claim) ? 'Proven by the holder' : 'Proven, not shown',
        claim,
        statement(claim),
      ),
    ),
    ...stillHidden.map((commitment) =>
      row('Committed', commitment, ['is hidden, and can be presented later']),
    ),
  ];
  const [contentType] = headerValues(response.headers, 'content-type');
  return [
    rows.length > 0
      ? element('ul.items', ...rows)
      : element('p', 'No value from the answer is shown or proven.'),
    facts([
      ['Request', literal(request.method), ' ', target(request)],
      ['Headers', literal(request.headers.map(([name]) => name).join(', '))],
      request.body && ['Body', ...body(request.body)],
      ['Status', String(response.status), ...(contentType ? [', ', literal(contentType)] : [])],
    ]),
  ];
}

/**
 * @param {string} kind
 * @param {Item} item
 * @param {Content[]} predicate
 */
function row(kind, { selector, context }, predicate) {
  const place = context
    ? [element('p.aside', 'Between ', literal(context.before), ' and ', literal(context.after))]
    : [];
  return element(
    'li',
    element('span.kind', kind),
    element('div', element('div', literal(selector), ' ', ...predicate), ...place),
  );
}

/** @param {Claim} claim */
function statement(claim) {
  const { type, op, value: operand } = claim;
  const words = (type === 'date' && DATE_OPERATORS.get(op)) || OPERATORS.get(op) || printable(op);
  const values = [operand]
    .flat()
    .flatMap((text, at) => (at > 0 ? [', ', value(text)] : [value(text)]));
  return [`${words} `, ...values, ...reading(claim)];
}

/** @param {Item} item */
function reading({ format }) {
  return format ? [', with the number read like ', literal(format)] : [];
}

/** @param {Payload} payload */
function sites({ site, sites = [], port }) {
  if (!site) return ['one of ', literal(sites.join(', '))];
  return [value(port == null || port === 443 ? site : `${site}:${port}`)];
}

/** @param {Request} request */
function target({ path, query }) {
  const part = (/** @type {string | null} */ text) =>
    text === null ? hidden('hidden') : printable(text);
  const segments = path.length > 0 ? path.flatMap((segment) => ['/', part(segment)]) : ['/'];
  const parameters = query.flatMap(([name, text], at) => [
    at > 0 ? '&' : '?',
    part(name),
    '=',
    part(text),
  ]);
  return element('code', ...segments, ...parameters);
}

/** @param {import('./payload.js').Body} sent */
function body(sent) {
  const parts = Array.isArray(sent) ? sent : [sent.opaque];
  return parts.map((part) =>
    typeof part === 'string' ? literal(part) : hidden(`${part} hidden bytes`),
  );
}

/** @param {string} text */
function value(text) {
  if (text === '') return hidden('empty');
  if (text.length <= LONG_VALUE) return element('bdi.value', printable(text));
  const lines = text.slice(0, MAX_SHOWN).split(/\r?\n/).map(printable).join('\n');
  const rest =
    text.length > MAX_SHOWN ? [element('p.aside', 'The rest is too long to show here.')] : [];
  return element(
    'details',
    element('summary', `a text of ${text.length} characters`),
    element('pre', lines),
    ...rest,
  );
}

/** @param {string} text */
function literal(text) {
  return element('code', printable(text));
}

/** @param {string} label */
function hidden(label) {
  return element('em.hidden', label);
}

/** @param {number} seconds */
function time(seconds) {
  return new Date(seconds * 1000).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'long' });
}

/**
 * @param {string} title
 * @param {...Content} children
 */
function section(title, ...children) {
  return element('section', element('h3', title), ...children);
}

/** @param {([string, ...Content[]] | false | null | undefined)[]} rows */
function facts(rows) {
  return element(
    'dl',
    ...rows.flatMap((row) => (row ? [element('dt', row[0]), element('dd', ...row.slice(1))] : [])),
  );
}
