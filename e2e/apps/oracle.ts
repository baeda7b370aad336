// Says whether a proof is of the listed value. A field is, if it says what the screen said, and if a
// mark that is put into the listed place of the answer turns up in what its selector reads. An equal
// value from anywhere else stays unmarked.
import { load } from 'cheerio';
import type { Exchange, Field } from '../../core-rs/bindings/node/src/types.ts';
import type { Answer } from '../support/front.ts';
import { select, textIn, tidy } from './select.ts';
import type { Member, Value } from './value.ts';

/** Digits, so that a marked number is still JSON. */
const MARK = '70707';
/** The attributes in which an element may hold its value. */
const ATTRIBUTE = /^(value|datetime|date|data-.*)$/;
const MAX_ROWS = 50;

const marked = (text: string, at: number) => text.slice(0, at) + MARK + text.slice(at);
const holds = (text: string, part: string | RegExp) =>
  typeof part === 'string' ? text.includes(part) : part.test(text);

/** The latest answer to the request of an exchange, whose hidden parts may be anything. */
function answerTo({ request }: Exchange, answers: Answer[]): Answer | undefined {
  const fits = (shown: string | null | undefined, sent = '') =>
    shown === null || decodeURIComponent(shown ?? '') === decodeURIComponent(sent);
  return answers.findLast(({ method, url }) => {
    const [path = '', query = ''] = url.split('?');
    const segments = path.split('/').slice(1);
    const sent = new Map(query.split('&').map((pair) => pair.split('=') as [string, string]));
    return (
      method === request.method &&
      segments.length === Math.max(1, request.path.length) &&
      segments.every((segment, at) => fits(request.path[at], segment)) &&
      request.query.every(([name, shown]) => sent.has(name) && fits(shown, sent.get(name)))
    );
  });
}

function markMember({ url, after }: Member, answer: Answer): string[] {
  let end = 0;
  for (const text of after) {
    const start = answer.body.indexOf(text, end);
    if (start < 0) return [];
    end = start + text.length;
  }
  return url.test(answer.url) ? [marked(answer.body, end)] : [];
}

/** The page with a mark in the listed element, once for each text and attribute that it has. */
function markElement({ at }: Value, answer: Answer, attested: string): string[] {
  const page = load(answer.body);
  const element = page(at).first();
  const inner = element.find('*').addBack();
  const edits: (() => () => void)[] = [];
  // A value that runs beyond the element is more than was clicked.
  for (const node of textIn(element).includes(attested) ? inner.contents() : []) {
    if (node.nodeType !== 3) continue;
    const { data } = node;
    // Inside the value if it is a part of this text, and else at the start of the text.
    const start = data.includes(attested) ? data.indexOf(attested) : data.search(/\S/);
    if (start < 0) continue;
    edits.push(() => {
      node.data = marked(data, start);
      return () => Object.assign(node, { data });
    });
  }
  for (const { attribs } of inner.toArray().filter((node) => 'attribs' in node)) {
    for (const name of Object.keys(attribs).filter((it) => ATTRIBUTE.test(it))) {
      const old = String(attribs[name]);
      if (!old.includes(attested)) continue;
      edits.push(() => {
        attribs[name] = marked(old, old.indexOf(attested));
        return () => Object.assign(attribs, { [name]: old });
      });
    }
  }
  return edits.map((edit) => {
    const undo = edit();
    const html = page.html();
    undo();
    return html;
  });
}

/** A selector for each row that its `any` can stand for, given all that the proof shows of that row. */
function inRows({ selector }: Field, { fields }: Exchange, answer: Answer): string[] {
  const inRow = (of: string, row: number) =>
    of.replace('[any]', `[${row}]`).replace(':any', `:nth-child(${row + 1})`);
  if (inRow(selector, 0) === selector) return [selector];
  const fits = (row: number) =>
    fields.every(
      (it) => select(inRow(it.selector, row), answer.body, answer.contentType) === it.value,
    );
  return [...Array(MAX_ROWS).keys()].filter(fits).map((row) => inRow(selector, row));
}

function comesFromListedPlace(listed: Value, field: Field, exchange: Exchange, answer: Answer) {
  const { value } = field;
  const bodies = listed.from
    ? listed.from.flatMap((member) => markMember(member, answer))
    : markElement(listed, answer, tidy(value));
  // A value that is its row's key stands in the selector too, and gets the mark there as well.
  const spellings = (selector: string) =>
    selector.includes(`'${value}'`)
      ? [...value].map((_, at) => selector.replace(`'${value}'`, `'${marked(value, at)}'`))
      : [selector];
  return inRows(field, exchange, answer)
    .flatMap(spellings)
    .some((selector) =>
      bodies.some((body) => {
        const read = select(selector, body, answer.contentType);
        return read?.includes(MARK) && tidy(read.replace(MARK, '')) === tidy(value);
      }),
    );
}

/** `shown` is the text that was clicked, and `answers` is what the site has sent. */
export function isRight(listed: Value, shown: string, exchanges: Exchange[], answers: Answer[]) {
  const { is } = listed;
  const means = ({ value }: Field) =>
    typeof is === 'string' ? value === is : holds(tidy(value), is ?? tidy(shown));
  return exchanges.some((exchange) => {
    const answer = answerTo(exchange, answers);
    if (!answer)
      throw new Error(`The site was never asked for /${exchange.request.path.join('/')}.`);
    return exchange.fields.some(
      (field) => means(field) && comesFromListedPlace(listed, field, exchange, answer),
    );
  });
}
