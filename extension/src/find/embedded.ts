// The JSON that scripts and attributes carry: `window.STATE = {…}`, `data-page="{…}"`, and the props
// that Next.js streams inside strings.
import {
  adopt,
  container,
  isContainer,
  type JsonValue,
  type Parsed,
  parseStart,
  parseWhole,
  rooted,
} from './json.ts';
import type { SentElement } from './outline.ts';

const KEY = String.raw`"[\w$.-]{1,48}" ?:`;
const ESCAPED_KEY = String.raw`\\"[\w$.-]{1,48}\\" ?:`;
const CODE = String.raw`(?:(?:var|let|const) )?[A-Za-z_$][\w$.]{0,63}(?:\[["'][\w$.-]{1,48}["']\])? ?(?:[=:]|\('?)`;
/** A call whose first argument tells it from the next, as in `addRow(12,`. */
const CALL = String.raw`[A-Za-z_$][\w$.]{0,63}\((?:\d{1,7}|"[\w-]{1,8}"|'[\w-]{1,8}'),(?=\s*\{)`;
/** What can stand before a value in a script, and so be the left side of `after:`. */
const LEAD = new RegExp(
  String.raw`${ESCAPED_KEY}|(?<![\w$.\\])(?:${KEY}|${CALL}|${CODE})(?=\s*(?:[-\d"'[{]|true|false))`,
  'g',
);
/** The code between the last quote and a lead, if it holds no value. */
const SINCE_QUOTE = /"[^"\d]{0,48}$/;
/** A value that turns out to be no JSON may have been read to the script's end. */
const MAX_FAILURES = 200;

type Counts = Map<string, number>;

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);

/** How often each lead occurs. The core counts again, exactly, for the value that is chosen. */
export function countLeads(texts: string[], isEscaped = false): Counts {
  const counts: Counts = new Map();
  for (const text of texts) {
    for (const [lead] of text.matchAll(LEAD)) {
      const written = isEscaped ? escaped(lead) : lead;
      counts.set(written, (counts.get(written) ?? 0) + 1);
    }
  }
  return counts;
}

/** The rest of the string literal in which `from` lies, decoded, and where the literal ends. */
function restOfString(text: string, from: number): [string, number] {
  let end = from;
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
  try {
    return [JSON.parse(`"${text.slice(from, end)}"`), end];
  } catch {
    return ['', end];
  }
}

interface Script {
  /** The leads of all the text in which `after:` would look. */
  counts: Counts;
  /** In a page: the script, the leads in it alone, and whether its id spares `after:` the other scripts. */
  own?: { element: number; counts: Counts; isNamed: boolean };
  /** The text was inside a string, so its quotes are escaped in the answer. */
  isEscaped?: boolean;
}

/** A number or a plain string that is all of its expression. */
const SCALAR =
  /^(\s*(["']?))((?<=")[^"\\\n]+|(?<=')[^'\\\n]+|-?\d+(?:\.\d+)?|true|false)(\2)\s*([,;)}\]])/;

/** A path cannot end where it starts, so a lone value is cut out by a pattern. */
function scalarAfter(left: string, rest: string, { own, isEscaped }: Script): Parsed | undefined {
  const [all, opening = '', quote, text = '', , end = ''] = SCALAR.exec(rest.slice(0, 2048)) ?? [];
  if (!all) return undefined;
  const written = (side: string) => (isEscaped ? escaped(side) : side);
  const ending = `${own ? ' ' : ''}text:${left}${written(opening.replace(/\s+/, ' '))}{}${written(quote || end)}`;
  const type = quote ? 'string' : /\d/.test(text) ? 'number' : 'boolean';
  const origin = { element: own?.element, ending, isPattern: true };
  return [{ name: '', type, text, children: [], origin }, all.length - 1];
}

function containerAfter(left: string, rest: string, { own }: Script): Parsed | undefined {
  const found = parseStart(rest);
  if (!found || !isContainer(found[0])) return undefined;
  found[0].origin = own?.isNamed
    ? { element: own.element, ending: ` after:${left} $` }
    : { ending: `after:${left} $` };
  return found;
}

/** Adds a value under the last name in its lead. The calls of one function make a list. */
function add(into: JsonValue, value: JsonValue, lead: string): void {
  const name = /([\w$-]+)\W*$/.exec(lead.replace(/\(.*/, ''))?.[1] ?? '';
  const known = () => into.children.slice(-16).findLast((it) => it.name === name && !it.origin);
  const list = lead.endsWith(',') && (known() ?? adopt(into, container('array'), name));
  if (list) adopt(list, value, list.children.length);
  else adopt(into, value, name);
}

/** An object with each value in `text` that follows a lead of its own. */
export function valuesAfterLeads(
  text: string,
  script: Script,
  into = container('object'),
): JsonValue {
  const { counts, own, isEscaped } = script;
  const leads = new RegExp(LEAD);
  let failures = 0;
  for (let found = leads.exec(text); found && failures < MAX_FAILURES; found = leads.exec(text)) {
    const [lead] = found;
    if (lead.startsWith('\\')) {
      const [inner, end] = restOfString(text, found.index);
      if (!isEscaped) valuesAfterLeads(inner, { ...script, isEscaped: true }, into);
      leads.lastIndex = end;
      continue;
    }
    const written = isEscaped ? escaped(lead) : lead;
    const rest = text.slice(leads.lastIndex);
    const isJson = /^\s*"?[[{]\s*\\?["[{\d]/.test(rest.slice(0, 64));
    if ((isJson || !own ? counts : own.counts).get(written) !== 1) continue;
    // Only a left side with an escaped quote tells a proof that the JSON is escaped.
    const needsQuote = isEscaped && isJson && !lead.includes('"');
    const before = needsQuote
      ? SINCE_QUOTE.exec(text.slice(Math.max(0, found.index - 64), found.index))?.[0]
      : '';
    if (before === undefined) continue;
    const [value, length = 0] =
      (isJson ? containerAfter : scalarAfter)(escaped(before) + written, rest, script) ?? [];
    if (value) add(into, value, lead);
    else failures += Number(isJson);
    leads.lastIndex += length;
  }
  return into;
}

function inScripts(scripts: SentElement[]): (JsonValue | undefined)[] {
  const sourceOf = (script: SentElement) => script.texts.join('');
  const inAll = countLeads(scripts.map(sourceOf));
  return scripts.map((script) => {
    const [text, element] = [sourceOf(script), script.index];
    const whole = rooted(parseWhole(text), { element, ending: ' $' });
    if (whole) return whole;
    const isNamed = /^[A-Za-z_-]+$/.test(script.attributes.get('id') ?? '');
    const own = { element, isNamed, counts: countLeads([text]) };
    return valuesAfterLeads(text, { counts: isNamed ? own.counts : inAll, own });
  });
}

function inElement({ index: element, name, attributes, texts }: SentElement) {
  const holders = [...attributes].map(([attribute, value]) => ({
    ending: `@${attribute} $`,
    value,
  }));
  if (name !== 'script' && texts.length === 1)
    holders.push({ ending: ' $', value: texts.join('') });
  return holders
    .filter(
      ({ ending, value }) => /^\s*[[{]\s*["[{]/.test(value) && /^(@[\w:.-]+)? \$$/.test(ending),
    )
    .map(({ ending, value }) => rooted(parseWhole(value), { element, ending }));
}

export function jsonInPage(page: SentElement[]): JsonValue[] {
  const roots = [
    ...inScripts(page.filter(({ name }) => name === 'script')),
    ...page.flatMap(inElement),
  ];
  return roots.filter((root): root is JsonValue => (root?.children.length ?? 0) > 0);
}
