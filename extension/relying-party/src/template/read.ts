// Reads a template. An unknown member is an error, since it might have been meant as a check.

import {
  canonicalDecimal,
  ensure,
  isDate,
  MODE,
  OPERATOR,
  type Pairs,
  quoted,
  ROUTE,
  shape,
} from '../shared.js';
import type { BodyRule, ClaimRule, FieldRule, RequestRule, Template } from './format.js';
import { isExact, valueAt } from './json-match.js';
import { parseTemplate } from './parse.js';
import { canonicalSelector, HEADER_NAME, isElement, parsePath } from './selector.js';

const {
  anything,
  boolean,
  either,
  exactly,
  integer,
  list,
  matching,
  maybe,
  nullable,
  oneOf,
  optional,
  pair,
  satisfying,
  string,
} = shape;

const INVALID = 'invalid_template';
/** A currency or unit, the digits' style, and a currency or unit. Only verifiers know which units exist. */
const NUMBER_FORMAT =
  /^(?:[^\d\s]+(?:(?<=[\p{Alphabetic}.]) |(?<![\p{Alphabetic}.])))?(?:1[, ']?234\.56|1[. ]?234,56|1,23,456\.78)(?: [^\d\s]+)?$/u;
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];

const many = (item: shape.Shape) => list(item, 0, 1024);
const encoded = (delimiters: string) =>
  matching('percent-encoded, as it is sent', new RegExp(`^(?:(?![${delimiters}])[!-~])*$`));
const pairs = many(pair(encoded('=&#'), nullable(encoded('&#'))));
const valueType = oneOf('number', 'date', 'string');
const item = {
  selector: satisfying(
    'a selector of a part of the response',
    (text) => typeof text === 'string' && canonicalSelector(text) !== undefined,
  ),
  format: maybe(matching('a sample such as $1,234.56 or 1.234,56 €', NUMBER_FORMAT)),
  context: maybe(exactly({ before: string, after: string })),
};

const REQUEST = exactly({
  site: matching('a host name in lower-case ASCII, with no scheme or port', /^[a-z0-9._-]+$/),
  port: maybe(integer(1, 65535)),
  method: matching('in capitals, such as GET', /^[A-Z]+$/),
  path: many(nullable(encoded('/?#'))),
  query: optional(pairs),
  headers: maybe(
    many(either(oneOf('@browser'), matching('a header name or @browser', HEADER_NAME))),
  ),
  body: maybe(
    exactly({
      text: maybe(string),
      json: optional(anything),
      hidden: optional(list(string)),
      form: maybe(pairs),
      content_type: maybe(matching('printable ASCII', /^[ -~]*$/)),
    }),
  ),
  statuses: optional(list(integer(200, 599), 1)),
  content_type: nullable(string),
  fields: optional(
    many(
      exactly({
        ...item,
        type: maybe(
          oneOf('string', 'number', 'boolean', 'null', 'object', 'array', 'date', 'bytes'),
        ),
      }),
    ),
  ),
  claims: optional(
    many(
      exactly({
        ...item,
        type: valueType,
        op: OPERATOR,
        value: either(list(string, 1, 512), string),
      }),
    ),
  ),
  commitments: optional(
    many(
      exactly({
        ...item,
        type: valueType,
        scale: maybe(integer(0, 18)),
        width: maybe(integer(1, 256)),
      }),
    ),
  ),
});

const TEMPLATE = exactly({
  $schema: maybe(string),
  v: integer(1, 1),
  name: maybe(string),
  description: maybe(string),
  login_url: maybe(matching('an https URL', /^https:\/\//)),
  max_age: maybe(integer()),
  allow: optional(
    exactly({
      modes: optional(list(MODE, 1)),
      routes: optional(list(ROUTE, 1)),
      custom_trust: optional(boolean),
      hidden_among: optional(list(string)),
    }),
  ),
  requests: list(REQUEST, 1, 64),
});

/** Takes an object, or the text or bytes of a file. */
export function readTemplate(source: object | string): Template {
  const json = parseTemplate(source);
  const version = shape.isObject(json) && !integer()(json.v, 'v') ? json.v : 1;
  ensure(
    version === 1,
    'unsupported_version',
    `The template has version ${version}, and this package reads version 1. Update it.`,
  );
  const fault = TEMPLATE(json, 'template');
  ensure(!fault, INVALID, `The template is not valid: ${fault}.`);
  const template = json as Template;
  const authorities = new Set(template.requests.map(({ site, port = 443 }) => `${site}:${port}`));
  ensure(
    authorities.size === 1,
    INVALID,
    "A proof is one connection, so all of a template's requests must have the same site and port.",
  );
  template.requests.forEach(validateRequest);
  return template;
}

function validateRequest({
  method,
  query = [],
  body,
  fields = [],
  claims = [],
  commitments = [],
}: RequestRule): void {
  validatePairs(query);
  if (body) {
    ensure(method !== 'GET' && method !== 'HEAD', INVALID, 'GET and HEAD have no body.');
    validateBody(body);
  }
  [...fields, ...claims, ...commitments].forEach(validateContext);
  [...fields, ...claims, ...commitments].forEach(validateFormat);
  claims.forEach(validateClaim);
  for (const { type, scale, width } of commitments) {
    ensure(type === 'number' || scale == null, INVALID, 'Only a committed number has a scale.');
    ensure(type === 'string' || width == null, INVALID, 'Only a committed string has a width.');
  }
}

function validatePairs(listed: Pairs): void {
  const isFree = new Map<string, boolean>();
  for (const [name, value] of listed) {
    // A selector shows or hides every parameter of one name, as it is sent or decoded.
    const decoded = name.replace(/%([\da-f]{2})/gi, (_, hex) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    const isUniform = [name, decoded].every(
      (spelling) => isFree.get(spelling) !== (value !== null),
    );
    isFree.set(name, value === null).set(decoded, value === null);
    ensure(
      isUniform,
      INVALID,
      `The repeated parameter ${quoted(name)} must be null every time, or never, however it is spelt.`,
    );
  }
}

function validateBody({ text, json, form, hidden = [] }: BodyRule): void {
  ensure(
    [text, json, form].filter((given) => given != null).length === 1,
    INVALID,
    'A body has exactly one of text, json and form.',
  );
  ensure(!text?.includes('\0'), INVALID, 'A text body holds no NUL.');
  validatePairs(form ?? []);
  ensure(
    isExact(json),
    INVALID,
    'A json body nests at most 32 deep, and its numbers are below 10^15. Use a text body.',
  );
  for (const selector of hidden) {
    const path = parsePath(selector);
    ensure(
      path?.length && valueAt(json, path) === null,
      INVALID,
      `The hidden value ${quoted(selector)} must be a path of names and indexes to a null in the json body.`,
    );
  }
}

function validateContext({ selector, context }: FieldRule): void {
  ensure(
    context !== undefined || !isElement(canonicalSelector(selector) ?? ''),
    INVALID,
    `Give the context of ${quoted(selector)}: the text before and after its value, or null to accept any.`,
  );
}

/** Left to the prover, the format could turn "10.000" into ten thousand. */
function validateFormat({ selector, type, format }: FieldRule): void {
  const canonical = canonicalSelector(selector) ?? '';
  const isText = isElement(canonical) || /^(text|header|trailer):/.test(canonical);
  ensure(type === 'number' || format == null, INVALID, 'Only a number has a format.');
  ensure(
    type !== 'number' || !isText || format != null,
    INVALID,
    `The number at ${quoted(selector)} is written as text, so give its format, such as "$1,234.56".`,
  );
}

function validateClaim({ selector, type, op, value }: ClaimRule): void {
  const claim = `The claim on ${quoted(selector)}`;
  ensure(
    (op === 'in') === Array.isArray(value),
    INVALID,
    `${claim} must have a list if its operator is \`in\`, and only then.`,
  );
  if (type === 'string') {
    ensure(
      !/^[<>]/.test(op),
      INVALID,
      `${claim} compares text by order, which only numbers and dates have.`,
    );
    return;
  }
  ensure(
    COMPARISONS.includes(op) && typeof value === 'string',
    INVALID,
    `${claim} must use one of ${COMPARISONS.join(' ')}.`,
  );
  const example =
    type === 'date' ? 'a real day, such as "2008-12-25"' : 'a number in a string, such as "10000"';
  ensure(
    type === 'date' ? isDate(value) : canonicalDecimal(value),
    INVALID,
    `${claim} must have as its value ${example}.`,
  );
}
