// Turns a template's file into JSON that every parser reads alike.

import { ensure, JuratError, quoted, readText, shape, utf8 } from '../shared.js';

const INVALID = 'invalid_template';
const MAX_BYTES = 1 << 20;

/** Takes an object, or the text or bytes of a file. */
export function parseTemplate(source: object | string): unknown {
  const text =
    typeof source === 'string' || source instanceof Uint8Array
      ? readText(source)
      : JSON.stringify(source);
  ensure(
    text?.length <= MAX_BYTES && utf8(text).length <= MAX_BYTES,
    INVALID,
    'A template is JSON of at most 1 MiB.',
  );
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new JuratError(INVALID, `The template is not valid JSON: ${(error as Error).message}.`);
  }
  checkStrings(text);
  return json;
}

/** Of a repeated member, `JSON.parse` keeps the last, and so would drop a check. `text` is valid JSON. */
function checkStrings(text: string): void {
  const objects: Set<string>[] = [];
  for (const [token, source, colon] of text.matchAll(/[{}]|("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g)) {
    if (token === '{') objects.push(new Set());
    if (token === '}') objects.pop();
    if (source === undefined) continue;
    const content: string = JSON.parse(source);
    ensure(!shape.string(content, ''), INVALID, 'The template holds half of a surrogate pair.');
    const names = colon ? objects.at(-1) : undefined;
    ensure(!names?.has(content), INVALID, `The template's member ${quoted(content)} is repeated.`);
    names?.add(content);
  }
}
