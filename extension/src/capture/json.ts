import { type Node, type ParseError, parseTree } from 'jsonc-parser';

/** A value in a JSON document. Numbers keep their source text, so no digit is lost. */
export interface JsonValue {
  selector: string;
  /** Its key, or its index in a list. */
  name: string | number;
  type: 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';
  /** Empty for an object or a list. */
  text: string;
  children(): JsonValue[];
}

const GUARD = /^\uFEFF?\s*(\)\]\}',?|while\s*\(1\);|for\s*\(;;\);)?/;
/** JSON in a comment, or as the argument of a callback. */
const WRAPPER = /^\s*(?:\/\*(?=\s*[[{])|(?:\/\*\*\/\s*)?[\w$.]+\s*\()/;

function step(name: string | number): string {
  if (typeof name === 'number') return `[${name}]`;
  if (/^[A-Za-z_]\w*$/.test(name)) return `.${name}`;
  const escaped = JSON.stringify(name).slice(1, -1);
  return `['${escaped.replace(/\\.|'/g, (found) => ({ '\\"': '"', "'": "\\'" })[found] ?? found)}']`;
}

function wrap(node: Node, source: string, selector: string, name: string | number): JsonValue {
  const type = node.type as JsonValue['type'];
  // A second path leads into the JSON that a string holds.
  const inner = type === 'string' ? parseValue(node.value, `${selector} $`, 'whole') : undefined;
  if (inner && inner.children().length > 0) return { ...inner, name };
  const literal = () => (node.children ? '' : source.slice(node.offset, node.offset + node.length));
  return {
    selector,
    name,
    type,
    text: type === 'string' ? node.value : literal(),
    children: () =>
      (node.children ?? []).flatMap((child, index) => {
        const [key, value] = type === 'object' ? (child.children ?? []) : [undefined, child];
        const childName = key?.value ?? index;
        return value ? [wrap(value, source, selector + step(childName), childName)] : [];
      }),
  };
}

/**
 * Parses the object or the list that is the whole of `source`, or that it starts with. `root` is its
 * selector.
 */
export function parseValue(
  source: string,
  root: string,
  extent: 'whole' | 'start',
): JsonValue | undefined {
  if (!/^\s*[[{]/.test(source)) return undefined;
  const errors: ParseError[] = [];
  try {
    const node = parseTree(source, errors, { disallowComments: true });
    if (!node) return undefined;
    const end = node.offset + node.length;
    // An unclosed value ends with the source, and its error stands there.
    const isAfter = ({ offset }: ParseError) => offset >= end && offset < source.length;
    const isValid = errors.every((error) => extent === 'start' && isAfter(error));
    return isValid ? wrap(node, source, root, '') : undefined;
  } catch {
    // Nested more deeply than the stack allows.
    return undefined;
  }
}

/** Parses an answer that is JSON, after any guard prefix or inside a wrapper. */
export function parseJson(document: string): JsonValue | undefined {
  const source = document.replace(GUARD, '');
  return parseValue(source.replace(WRAPPER, ''), '$', WRAPPER.test(source) ? 'start' : 'whole');
}

/** Parses an answer with an object or a list on each line, as the list of them. */
export function parseJsonLines(document: string): JsonValue {
  const lines = document.split('\n').filter((line) => line.trim());
  const children = () =>
    lines.flatMap((line, name) => {
      const value = parseValue(line, `$[${name}]`, 'whole');
      return value ? [{ ...value, name }] : [];
    });
  return { selector: '$', name: '', type: 'array', text: '', children };
}

export const isContainer = ({ type }: JsonValue) => type === 'object' || type === 'array';

export function* leaves(root: JsonValue): Generator<JsonValue> {
  const pending = [root];
  for (const value of pending) {
    if (!isContainer(value)) yield value;
    for (const child of value.children()) pending.push(child);
  }
}
