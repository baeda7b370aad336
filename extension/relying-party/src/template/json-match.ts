// Compares a JSON body that has hidden values with the one that a template expects.
//
// JSON.parse will not do: it would pick one of two equal keys, and round long numbers, where the site's
// parser may do otherwise.

import { shape } from '../shared.js';
import { type Step, spell } from './selector.js';

/** Stands for a hidden value in a body's text. JSON itself cannot hold it. */
export const HIDDEN = '\0';
const MAX_DEPTH = 32;
/** Two numbers of this many digits are equal if they are equal as doubles. */
const MAX_DIGITS = 15;

/** Whether a template's body can be compared exactly. */
export function isExact(json: unknown, depth = 0): boolean {
  if (depth > MAX_DEPTH) return false;
  if (typeof json === 'number') return Math.abs(json) < 1e15;
  return (
    typeof json !== 'object' || Object.values(json ?? {}).every((item) => isExact(item, depth + 1))
  );
}

export function valueAt(json: unknown, path: Step[]): unknown {
  return path.reduce<unknown>((value, step) => {
    if (typeof step === 'number') return Array.isArray(value) ? value[step] : undefined;
    return typeof step === 'string' && shape.isObject(value) && Object.hasOwn(value, step)
      ? value[step]
      : undefined;
  }, json);
}

/** Whether `text` is `expected`, but for spacing, key order, and a string or number at each of the `free` paths. */
export function matchesJson(expected: unknown, free: Step[][], text: string): boolean {
  const freePaths = new Set(free.map(spell));
  let at = 0;

  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0] ?? '';
    at += found.length;
    return found;
  };
  const skipBlanks = () => take(/[ \t\r\n]*/y);
  const eat = (token: string): boolean => {
    skipBlanks();
    return text[at] === token && ++at > 0;
  };
  /** The source of one string, number or literal. */
  const scalar = (): string => {
    if (!eat('"')) return take(/[\w+.\0-]*/y);
    const start = at - 1;
    while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
    return text.slice(start, ++at);
  };

  const leaf = (wanted: unknown, path: Step[]): boolean => {
    const source = scalar();
    // A digit fits both inside a string and inside a number, but not after a backslash.
    const found = parse(source.replaceAll(HIDDEN, '1'));
    if (freePaths.has(spell(path))) return typeof found === 'string' || Number.isFinite(found);
    const isRounded =
      typeof found === 'number' &&
      (source.replace(/\D/g, '').length > MAX_DIGITS || /e/i.test(source));
    return found === wanted && !isRounded && !source.includes(HIDDEN);
  };
  const members = (wanted: Record<string, unknown>, path: Step[]): boolean => {
    const unseen = new Set(Object.keys(wanted));
    for (let isFirst = true; unseen.size > 0; isFirst = false) {
      const key = isFirst || eat(',') ? parse(scalar()) : undefined;
      if (typeof key !== 'string' || !unseen.delete(key)) return false;
      if (!eat(':') || !value(wanted[key], [...path, key])) return false;
    }
    return true;
  };
  const value = (wanted: unknown, path: Step[]): boolean => {
    if (shape.isObject(wanted)) return eat('{') && members(wanted, path) && eat('}');
    if (!Array.isArray(wanted)) return leaf(wanted, path);
    return (
      eat('[') &&
      wanted.every((item, index) => (index === 0 || eat(',')) && value(item, [...path, index])) &&
      eat(']')
    );
  };

  if (!value(expected, [])) return false;
  skipBlanks();
  return at === text.length;
}

function parse(source: string): unknown {
  try {
    const value: unknown = JSON.parse(source);
    return typeof value === 'string' && shape.string(value, '') ? undefined : value;
  } catch {
    return undefined;
  }
}
