// Holds a request and the head of its response against a template.

import {
  headerValues,
  type Pairs,
  type Payload,
  quoted,
  type Request,
  type Response,
} from '../shared.js';
import type { BodyRule, RequestRule } from './format.js';
import { HIDDEN, matchesJson } from './json-match.js';
import { HEADER_NAME, parsePath } from './selector.js';

/** What does not fit, in a sentence. */
type Misfit = string | undefined;

/** Every request may have these, because the prover writes them itself. */
const FRAMING_HEADERS = ['host', 'connection', 'accept-encoding', 'content-length'];
/** With these go all names that start with `Sec-`, which pages cannot set. */
const BROWSER_HEADERS = [
  'accept',
  'accept-language',
  'authorization',
  'cache-control',
  'content-type',
  'cookie',
  'dnt',
  'origin',
  'pragma',
  'priority',
  'referer',
  'upgrade-insecure-requests',
  'user-agent',
];

export function requestMisfit(rule: RequestRule, request: Request, payload: Payload): Misfit {
  if (!fitsAuthority(rule, request.headers, payload))
    return `Its Host or its port is not the template's.`;
  if (request.method !== rule.method)
    return `Its method is ${quoted(request.method)}, not ${rule.method}.`;
  if (!fitsPath(rule.path, request.path)) return `Its path is not ${JSON.stringify(rule.path)}.`;
  if (!fitsPairs(rule.query ?? [], request.query))
    return `Its query is not ${JSON.stringify(rule.query ?? [])}.`;
  const unlisted = request.headers.find(([name]) => !allowsHeader(rule, name));
  if (unlisted) return `The template does not list its header ${quoted(unlisted[0])}.`;
  return bodyMisfit(rule.body, request);
}

export function responseMisfit(
  { statuses = [200], content_type: expected }: RequestRule,
  { status, headers }: Response,
): Misfit {
  if (!statuses.includes(status))
    return `The site answered with the status ${status}, and the template accepts ${statuses.join(', ')}.`;
  const found = headerValues(headers, 'content-type');
  const form = expected?.includes(';') ? normalType : mediaType;
  const fits =
    expected === null
      ? found.length === 0
      : found.length > 0 && found.every((type) => type !== null && form(type) === form(expected));
  return fits
    ? undefined
    : `The answer's Content-Type is ${found[0] ? quoted(found[0]) : 'missing'}, and the template expects ${expected ?? 'none'}.`;
}

function fitsAuthority(
  { site, port = 443 }: RequestRule,
  headers: Pairs,
  payload: Payload,
): boolean {
  const [host, ...others] = headerValues(headers, 'host');
  if (host === undefined || others.length > 0) return false;
  if (host === null) return !payload.site;
  const [, name, digits = '443'] = /^([\w.-]+)(?::(\d+))?$/.exec(host) ?? [];
  const named = Number(digits);
  return (
    name?.toLowerCase() === site &&
    named <= 65535 &&
    (port ?? named) === named &&
    (payload.port ?? named) === named
  );
}

/** A value that was shown where any may stand must keep the rules that a hidden one is proven to keep. */
function fitsPath(expected: (string | null)[], found: (string | null)[]): boolean {
  const isRoot = (path: unknown[]) => path.length === 0 || (path.length === 1 && path[0] === '');
  const isFree = (segment: string) => !/[^\w.~-]/.test(segment) && /[^.]/.test(segment);
  const fits = (segment: string | null, at: number) =>
    segment === expected[at] || (expected[at] === null && segment !== null && isFree(segment));
  return (
    (isRoot(expected) && isRoot(found)) || (found.length === expected.length && found.every(fits))
  );
}

function fitsPairs(expected: Pairs, found: Pairs): boolean {
  return (
    found.length === expected.length &&
    found.every(([name, value], at) => {
      const [listedName, listed] = expected[at] ?? [];
      return (
        name === listedName &&
        (listed === null ? !/[^!-~]|[&;#]/.test(value ?? '') : listed === value)
      );
    })
  );
}

function allowsHeader({ headers, body }: RequestRule, header: string): boolean {
  if (!HEADER_NAME.test(header)) return false;
  const name = header.toLowerCase();
  const listed = (headers ?? ['@browser']).map((entry) => entry.toLowerCase());
  return (
    FRAMING_HEADERS.includes(name) ||
    listed.includes(name) ||
    (listed.includes('@browser') && (name.startsWith('sec-') || BROWSER_HEADERS.includes(name))) ||
    (name === 'content-type' && body != null && bodyType(body) !== undefined)
  );
}

function bodyMisfit(rule: BodyRule | undefined, { body, headers }: Request): Misfit {
  const parts = Array.isArray(body) ? body : [];
  const isOpaque = body && !Array.isArray(body) && body.opaque > 0;
  if (isOpaque || parts.some((part) => String(part).includes(HIDDEN)))
    return 'Its body is hidden, so it could have asked for anything.';
  const text = parts.map((part) => (typeof part === 'string' ? part : HIDDEN)).join('');
  if (!rule) return text === '' ? undefined : 'It has a body, and the template has none.';
  if (!fitsBody(rule, text)) return "Its body is not the template's.";

  // Under another Content-Type, a server could find parameters inside a hidden value.
  const expected = bodyType(rule);
  const [sent, ...others] = headerValues(headers, 'content-type');
  // A stated type must be sent to the letter: a site may tell two spellings apart, and then skip the body.
  const spelt = sent != null && rule.content_type == null ? normalType(sent) : sent;
  const fits = spelt === expected && others.length === 0;
  return fits
    ? undefined
    : `Its body must be shown to have the Content-Type ${expected ?? 'left out'}.`;
}

function fitsBody({ json, hidden = [], form, text: exact }: BodyRule, text: string): boolean {
  if (json != null)
    return matchesJson(
      json,
      hidden.map((path) => parsePath(path) ?? []),
      text,
    );
  if (!form) return text === exact;
  const fields = (text === '' ? [] : text.split('&')).map((field): Pairs[number] => {
    const [name = '', ...rest] = field.split('=');
    const value = rest.join('=');
    return [name, value === HIDDEN ? null : value];
  });
  return fitsPairs(form, fields);
}

function bodyType({ content_type, json, form }: BodyRule): string | undefined {
  if (content_type != null) return content_type;
  if (json != null) return 'application/json';
  return form ? 'application/x-www-form-urlencoded' : undefined;
}

/** A Content-Type in lower case, without `charset=utf-8` and the blanks and quotes that RFC 9110 makes optional. */
function normalType(type: string): string {
  const [essence = '', ...parameters] = type.split(';').map(tidy);
  const unquote = (parameter: string) => {
    const [, name = '', value = ''] = /^([^=]*)="(.*)"$/.exec(parameter) ?? [];
    return HEADER_NAME.test(name) && HEADER_NAME.test(value) ? `${name}=${value}` : parameter;
  };
  return [essence, ...parameters.map(unquote)].join(';').replace(/;charset=utf-8$/, '');
}

/** A Content-Type in lower case, without its parameters. */
function mediaType(type: string): string {
  return tidy(type.split(';', 1)[0] ?? '');
}

function tidy(piece: string): string {
  return piece
    .replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, '')
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}
