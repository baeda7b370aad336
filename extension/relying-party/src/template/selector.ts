// Brings a selector into the one spelling that attestations use.

import { shape, utf8 } from '../shared.js';

/** A member's name, an index, or a filter that is already spelt out. */
export type Step = string | number | { filter: string };

const MAX_BYTES = 2048;
const MAX_STEPS = 32;
const SHORTHAND = '[A-Za-z_\\u{a0}-\\u{10ffff}][\\w\\u{a0}-\\u{10ffff}]*';
const NAME = new RegExp(`^\\.(${SHORTHAND})`, 'u');
const IS_SHORTHAND = new RegExp(`^${SHORTHAND}$`, 'u');
const QUOTED = /^ *('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/s;
const LITERAL = /^ *(true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)/;
/** CSS up to a `$` that follows a space outside brackets and quotes. */
const SCRIPT =
  /^((?:\\.|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\[(?:\\.|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\]\\'"])*\]|[^[\\'"])*?) (\$.*)$/s;
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** The canonical spelling of a selector of the response, or nothing if it is not one. */
export function canonicalSelector(selector: string): string | undefined {
  if (shape.string(selector, '') || utf8(selector).length > MAX_BYTES) return undefined;
  const canonical = respell(selector);
  return canonical && utf8(canonical).length <= MAX_BYTES ? canonical : undefined;
}

function respell(selector: string): string | undefined {
  const pattern = trimStart(selector);
  if (pattern.startsWith('text:')) {
    const sides = pattern.slice('text:'.length).split('{}');
    return sides.length === 2 && sides.every(Boolean) ? pattern : undefined;
  }
  const text = trimEnd(pattern);
  if (text === 'body') return text;
  const [, kind, rest = ''] = /^(css|header|trailer):(.*)$/s.exec(text) ?? [];
  if (kind === undefined) return canonicalPath(text);
  if (kind === 'css') return canonicalCss(trimStart(rest));
  const titled = rest.toLowerCase().replace(/(?<=^|-)[a-z]/g, (letter) => letter.toUpperCase());
  return HEADER_NAME.test(rest) && text !== 'header:*' ? `${kind}:${titled}` : undefined;
}

/** Whether a canonical selector names an element's text, and not JSON inside a script. */
export function isElement(selector: string): boolean {
  return selector.startsWith('css:') && !SCRIPT.test(selector);
}

function canonicalCss(css: string): string | undefined {
  if (css === '' || css.startsWith('$')) return undefined;
  const [, element, json] = SCRIPT.exec(css) ?? [];
  if (element === undefined || json === undefined) return `css:${css}`;
  const path = canonicalPath(json);
  const trimmed = trimEnd(element);
  // A last backslash would escape the space, and the path would read as CSS.
  return path && !trimmed.replaceAll('\\\\', '').endsWith('\\')
    ? `css:${trimmed} ${path}`
    : undefined;
}

function canonicalPath(text: string): string | undefined {
  const steps = parsePath(text);
  return steps && `$${spell(steps)}`;
}

export function parsePath(text: string): Step[] | undefined {
  const cursor = new Cursor(trimEnd(trimStart(text)));
  const steps = cursor.take(/^\$/) === undefined ? undefined : cursor.steps(true);
  return cursor.rest === '' ? steps : undefined;
}

export function spell(steps: Step[]): string {
  const spellOne = (step: Step) => {
    if (typeof step === 'number') return `[${step}]`;
    if (typeof step !== 'string') return `[?@${step.filter}]`;
    return IS_SHORTHAND.test(step) && !/\p{White_Space}/u.test(step)
      ? `.${step}`
      : `[${quote(step)}]`;
  };
  return steps.map(spellOne).join('');
}

// JavaScript's own `trim` takes U+FEFF and leaves U+0085, and Unicode has it the other way round.
const trimStart = (text: string) => text.replace(/^\p{White_Space}+/u, '');
const trimEnd = (text: string) => text.replace(/(?<!\p{White_Space})\p{White_Space}+$/u, '');

function quote(text: string): string {
  const escaped = text
    .replace(/['\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `'${escaped}'`;
}

class Cursor {
  rest: string;

  constructor(text: string) {
    this.rest = text;
  }

  /** Consumes a match, and returns its first group or else all of it. */
  take(pattern: RegExp): string | undefined {
    const match = pattern.exec(this.rest);
    this.rest = this.rest.slice(match?.[0].length ?? 0);
    return match?.[1] ?? match?.[0];
  }

  steps(allowsFilters: boolean): Step[] | undefined {
    const steps: Step[] = [];
    while (/^[.[]/.test(this.rest)) {
      const step = this.take(/^\[/) ? this.bracketed(allowsFilters) : this.take(NAME);
      if (step === undefined || steps.push(step) > MAX_STEPS) return undefined;
    }
    return steps;
  }

  private bracketed(allowsFilters: boolean): Step | undefined {
    const step =
      allowsFilters && this.take(/^ *\?/) ? this.filter() : (this.string() ?? this.index());
    return this.take(/^ *\]/) ? step : undefined;
  }

  private index(): number | undefined {
    const index = Number(this.take(/^ *(0|[1-9]\d*)/));
    return index < 2 ** 32 ? index : undefined;
  }

  private filter(): Step | undefined {
    const isParenthesised = this.take(/^ *\(/);
    const key = this.take(/^ *@/) ? this.steps(false) : undefined;
    if (!key?.length || !this.take(/^ *==/)) return undefined;
    const text = this.string();
    const value = text === undefined ? this.take(LITERAL) : quote(text);
    if (value === undefined || Math.abs(Number(value)) === Infinity) return undefined;
    if (isParenthesised && !this.take(/^ *\)/)) return undefined;
    return { filter: `${spell(key)}==${value}` };
  }

  /** Rewrites either kind of quoted string as a JSON string, and lets the JSON parser decode it. */
  private string(): string | undefined {
    const source = QUOTED.exec(this.rest)?.[1];
    if (source === undefined) return undefined;
    const json = source
      .slice(1, -1)
      .replace(/\\.|"/gs, (found) => (found === "\\'" ? "'" : found === '"' ? '\\"' : found));
    try {
      const text: string = JSON.parse(`"${json}"`);
      if (shape.string(text, '')) return undefined;
      this.take(QUOTED);
      return text;
    } catch {
      return undefined;
    }
  }
}
