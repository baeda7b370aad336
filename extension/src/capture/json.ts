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

function step(name: string | number): string {
  if (typeof name === 'number') return `[${name}]`;
  if (/^[A-Za-z_]\w*$/.test(name)) return `.${name}`;
  const escaped = JSON.stringify(name).slice(1, -1);
  return `['${escaped.replace(/\\.|'/g, (found) => ({ '\\"': '"', "'": "\\'" })[found] ?? found)}']`;
}

function wrap(node: Node, source: string, selector: string, name: string | number): JsonValue {
  const type = node.type as JsonValue['type'];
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

/** Parses JSON, after any guard prefix. `root` is the selector of the whole document. */
export function parseJson(document: string, root = '$'): JsonValue | undefined {
  const source = document.replace(GUARD, '');
  if (!/^\s*[[{]/.test(source)) return undefined;
  const errors: ParseError[] = [];
  try {
    const node = parseTree(source, errors, { disallowComments: true });
    return node && errors.length === 0 ? wrap(node, source, root, '') : undefined;
  } catch {
    // Nested more deeply than the stack allows.
    return undefined;
  }
}

export const isContainer = ({ type }: JsonValue) => type === 'object' || type === 'array';

export function* leaves(root: JsonValue): Generator<JsonValue> {
  const pending = [root];
  for (const value of pending) {
    if (!isContainer(value)) yield value;
    for (const child of value.children()) pending.push(child);
  }
}
