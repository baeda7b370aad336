// Reads a selector's value from an answer with other people's libraries, and none of Jurat's code.
import { type CheerioAPI, load } from 'cheerio';
import { type JSONValue, jsonpath } from 'json-p3';

export const tidy = (text: string) => text.replace(/\s+/g, ' ').trim();

/** The text of an element as docs/pages.md defines it, or the content of a script. */
export function textIn(element: ReturnType<CheerioAPI>): string {
  if (element.is('script')) return element.text();
  const copy = element.clone();
  copy.find('script, style, template').remove();
  copy.find('br').replaceWith(' ');
  return tidy(copy.text());
}

/** The JSON with which a text begins. */
function leadingJson(text: string): JSONValue {
  const start = text.search(/[[{"]/);
  let depth = 0;
  for (const token of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    depth += Number('[{'.includes(token[0])) - Number(']}'.includes(token[0]));
    if (depth === 0) return JSON.parse(text.substr(start, token.index + token[0].length));
  }
  throw new SyntaxError('The JSON does not end.');
}

function after(text: string, left: string): string | undefined {
  const parts = text.split(left);
  return parts.length === 2 ? parts[1] : undefined;
}

function takeStep(text: string, step: string, isPage: boolean): string | undefined {
  if (step.startsWith('css:')) {
    const [, css = '', attribute] = /^css:(.*?)(?:@([\w-]+))?$/s.exec(step) ?? [];
    const element = load(text)(css).first();
    return attribute ? element.attr(attribute) : element.length ? textIn(element) : undefined;
  }
  if (step.startsWith('text:')) {
    const [left = '', right = ''] = step.slice(5).split('{}');
    const whole = isPage ? textIn(load(text)('body')) : text;
    const rest = left ? after(whole, left) : whole;
    return (right ? rest?.split(right).slice(0, -1)[0] : rest)?.trim();
  }
  if (step.startsWith('after:')) {
    const rest = after(text, step.slice(6));
    const decode = (found: string) => JSON.parse(`"${found}"`);
    return step.includes('\\"') ? rest?.replace(/\\(u.{4}|["\\/bfnrt])/g, decode) : rest;
  }
  const [only, ...others] = jsonpath.query(step, leadingJson(text)).values();
  if (only === undefined || others.length > 0) return undefined;
  return typeof only === 'string' ? only : JSON.stringify(only);
}

/** The one value that a selector has in a body, if it has one. */
export function select(selector: string, body: string, contentType: string): string | undefined {
  const steps = selector.replace(/ as [^ ]*$/, '').split(/ (?=text:|after:|\$[.[]|\$$)/);
  return steps.reduce<string | undefined>(
    (text, step, at) => text && takeStep(text, step, at === 0 && contentType.includes('html')),
    body,
  );
}
