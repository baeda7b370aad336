// JSON as a tree in which each value knows its parent, and how a selector gets to it.
import { visit } from 'jsonc-parser';

/** Where a selector's path begins. */
export interface Origin {
  /** The index of the element of a page that holds the JSON. */
  element?: number;
  /** What follows that element's CSS, or else all of the selector, up to and with the `$`. */
  ending: string;
  /** The ending is a pattern, so no path follows, and a proof reads the value as text. */
  isPattern?: boolean;
}

/** A value in a JSON document. Numbers keep their source text, so no digit is lost. */
export interface JsonValue {
  /** Its key, or its index in a list. */
  name: string | number;
  type: 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';
  /** Empty for an object or a list. */
  text: string;
  children: JsonValue[];
  parent?: JsonValue;
  origin?: Origin;
  /** It is the JSON that a string holds, so a second path leads into it. */
  isInString?: boolean;
  /** In a packed document: where the value really stands, and the index that points there. */
  packed?: { stored: JsonValue; pointer?: JsonValue };
}

/** The start of a call whose argument is the JSON. */
const CALLBACK = /^\s*(?:\/\*\*\/\s*)?[\w$.]+\s*\(/;
/** Keeps the functions that walk a tree off the end of the stack. */
const MAX_DEPTH = 256;
const MAX_STRINGS_DEEP = 2;
const STOP = Symbol('stop');

export const isContainer = ({ type }: JsonValue): boolean => type === 'object' || type === 'array';

export function adopt(parent: JsonValue, child: JsonValue, name: string | number): JsonValue {
  parent.children.push(Object.assign(child, { parent, name }));
  return child;
}

export const container = (type: 'object' | 'array', name: string | number = ''): JsonValue => ({
  name,
  type,
  text: '',
  children: [],
});

/** The value that `source` starts with, and its length. */
export function parseStart(source: string, stringsDeep = 0): [JsonValue, number] | undefined {
  const open: JsonValue[] = [];
  let [key, result]: [string, [JsonValue, number] | undefined] = ['', undefined];
  function add(value: JsonValue): JsonValue {
    const parent = open.at(-1);
    return parent
      ? adopt(parent, value, parent.type === 'array' ? parent.children.length : key)
      : value;
  }
  function end(value: JsonValue | undefined, length: number) {
    if (open.length > 0 || !value) return;
    result = [value, length];
    throw STOP;
  }
  function begin(type: 'object' | 'array') {
    if (open.push(add(container(type))) > MAX_DEPTH) throw STOP;
  }
  function onLiteralValue(value: unknown, offset: number, length: number) {
    const type = value === null ? 'null' : (typeof value as JsonValue['type']);
    const text = typeof value === 'string' ? value : source.slice(offset, offset + length);
    const inner =
      type === 'string' && stringsDeep < MAX_STRINGS_DEEP && parseWhole(text, stringsDeep + 1);
    const own: JsonValue = { name: '', type, text, children: [] };
    end(
      add(inner && inner.children.length > 0 ? Object.assign(inner, { isInString: true }) : own),
      offset + length,
    );
  }
  function close(offset: number) {
    // The parser also ends a container where the source breaks off.
    if (source[offset] !== (open.at(-1)?.type === 'array' ? ']' : '}')) throw STOP;
    end(open.pop(), offset + 1);
  }
  try {
    visit(
      source,
      {
        onObjectBegin: () => begin('object'),
        onArrayBegin: () => begin('array'),
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty(name) {
          key = name;
        },
        onLiteralValue,
        onError() {
          throw STOP;
        },
      },
      { disallowComments: true },
    );
  } catch (thrown) {
    if (thrown !== STOP) throw thrown;
  }
  return result;
}

/** The object or the list that is all of `source`. */
export function parseWhole(source: string, stringsDeep = 0): JsonValue | undefined {
  const [value, length] = (/^\s*[[{]/.test(source) && parseStart(source, stringsDeep)) || [];
  return source.slice(length).trim() === '' ? value : undefined;
}

export const rooted = (value: JsonValue | undefined, origin: Origin): JsonValue | undefined =>
  value && Object.assign(value, { origin });

/** Parses an answer that is JSON, perhaps in a callback. `guard` is the prefix that the core skips. */
export function parseJson(document: string, guard: string): JsonValue | undefined {
  const isComment = guard === '/*';
  const callback = !guard || isComment ? CALLBACK.exec(document)?.[0] : undefined;
  const source = document.slice((callback ?? guard).length);
  // A comment and a call go on after their JSON.
  const root = callback || isComment ? parseStart(source)?.[0] : parseWhole(source);
  return rooted(root && isContainer(root) ? root : undefined, { ending: '$' });
}

/** Parses an answer with an object or a list on each line, as the list of them. */
export function parseJsonLines(document: string): JsonValue {
  const root = { ...container('array'), origin: { ending: '$' } };
  for (const [index, line] of document
    .split('\n')
    .filter((it) => it.trim())
    .entries()) {
    adopt(root, parseWhole(line) ?? container('object'), index);
  }
  return root;
}

/** A value and all that it holds, in the document's order. `enters` can keep it out of a container. */
export function* within(
  root: JsonValue,
  enters?: (value: JsonValue) => boolean,
): Generator<JsonValue> {
  const pending = [root];
  for (let value = pending.pop(); value; value = pending.pop()) {
    yield value;
    if (value !== root && enters && !enters(value)) continue;
    for (let at = value.children.length; at-- > 0; ) pending.push(value.children[at] as JsonValue);
  }
}

export const leaves = (root: JsonValue): JsonValue[] =>
  [...within(root)].filter((it) => !isContainer(it));

/** A value, and then its ancestors. */
export function lineageOf(value: JsonValue): JsonValue[] {
  const lineage = [value];
  for (let step = value.parent; step; step = step.parent) lineage.push(step);
  return lineage;
}

/** The values on the way from `ancestor` down to `value`, without the first. */
export function stepsTo(value: JsonValue, ancestor: JsonValue): JsonValue[] {
  const lineage = lineageOf(value);
  return lineage.slice(0, lineage.indexOf(ancestor)).reverse();
}

/** Where steps with the same names lead from another value. */
export const follow = (from: JsonValue | undefined, steps: JsonValue[]): JsonValue | undefined =>
  steps.reduce(
    (at, { name }) =>
      typeof name === 'number' ? at?.children[name] : at?.children.find((it) => it.name === name),
    from,
  );

/** Steps as JSONPath. The core respells them. */
export const pathOf = (steps: JsonValue[]): string =>
  steps
    .map(({ name, isInString }) => `[${JSON.stringify(name)}]${isInString ? ' $' : ''}`)
    .join('');

/** Where a value's selector begins, with its path added to the ending. */
export function originOf(value: JsonValue): Origin {
  const stored = value.packed?.stored ?? value;
  const root = lineageOf(stored).find(({ origin }) => origin) ?? stored;
  const start = `${root.origin?.ending}${root.isInString ? ' $' : ''}`;
  return { ...root.origin, ending: start + pathOf(stepsTo(stored, root)) };
}
