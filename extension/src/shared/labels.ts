// Plain words for what the protocol says in symbols.
import type { Claim, Mode } from './protocol.ts';

/** The marks that reorder text, and so could make it read as another. */
const DECEPTIVE = /[\u202a-\u202e\u2066-\u2069]/g;
export const visible = (text: string) => text.replace(DECEPTIVE, '\ufffd');

/** Whether finding the value also proves a condition, which its label leaves out. */
export const hasFilter = (selector: string) => /\[\s*\?/.test(selector);

/** Whether a selector counts a page's elements. The verifier then learns the exact number. */
export const isCount = (selector: string) => selector.startsWith('count(css:');

/** The keys and positions of one or more JSON paths. */
function namesInPath(path: string): string[] {
  const steps = path
    .replace(/\[\?.*?\]|\[any\]| \$/g, '')
    .matchAll(/\.([^.[*]+)|\['(.*?)'\]|\[(\d+)\]/g);
  const names = [...steps]
    .map(([, plain, quoted, index]) => plain ?? quoted ?? String(Number(index) + 1))
    .filter((name, index, all) => name !== 'data' || index === all.length - 1);
  return names.slice(/^\d+$/.test(names.at(-2) ?? '') ? -3 : -2);
}

/** The last name in some CSS, and the row and the cell that follow it. */
function namesInCss(css: string): string[] {
  const named = [...css.matchAll(/[#.]([\w-]+)|\[[\w-]+=["']?([\w-]+)[^\]]*\]/g)].at(-1);
  const positions = css
    .slice(named?.index)
    .matchAll(/\b(tr|td|li):nth-(?:child|of-type)\((\d+)\)/g);
  const kinds: Record<string, string> = { tr: 'row', td: 'cell', li: 'item' };
  return [
    named?.[1] ?? named?.[2] ?? '',
    ...[...positions].map(([, tag = '', position]) => `${kinds[tag]} ${position}`),
  ];
}

function namesIn(selector: string): string[] {
  const [, wrapper, inner = ''] =
    /^(?:all:)?(count|sum|min|max|optional)\((.*)\)$/s.exec(selector) ?? [];
  if (wrapper) return [wrapper === 'optional' ? '' : wrapper, ...namesIn(inner)];
  const isPattern = /^(css:.* )?text:.*\{\}/s.test(selector);
  const path = isPattern ? undefined : /^(?:(?:css|after):.*? )?\$([.[].*)$/s.exec(selector)?.[1];
  if (path) return namesInPath(path);
  const css = /^css:(.*?)(?: text:.*|@[\w:.-]+)?$/s.exec(selector)?.[1];
  return css ? namesInCss(css) : [/^(?:header:|request:\w+:)([\w-]+)/.exec(selector)?.[1] ?? ''];
}

/** "Owner name" for `$.owner.name`, "Balance" for `css:#balance`. */
export function labelFor(selector: string): string {
  if (selector === 'body') return 'The whole answer';
  const words = namesIn(selector)
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[-_]+/g, ' ')
    .trim()
    .toLowerCase();
  return words ? words.charAt(0).toUpperCase() + words.slice(1) : 'Value';
}

const MOMENTS = {
  '<=': 'is at or before',
  '<': 'is before',
  '>=': 'is at or after',
  '>': 'is after',
  '==': 'is at',
  '!=': 'is not at',
};

/** For each type, its operators in the order that they are offered. */
export const OPERATORS: Record<string, Record<string, string>> = {
  number: {
    '>=': 'is at least',
    '>': 'is more than',
    '<=': 'is at most',
    '<': 'is less than',
    '==': 'is exactly',
    '!=': 'is not',
  },
  date: {
    '<=': 'is on or before',
    '<': 'is before',
    '>=': 'is on or after',
    '>': 'is after',
    '==': 'is on',
    '!=': 'is not on',
  },
  string: {
    '==': 'is',
    in: 'is one of',
    startswith: 'starts with',
    endswith: 'ends with',
    contains: 'contains',
  },
  instant: MOMENTS,
  time: MOMENTS,
  boolean: { '==': 'is', '!=': 'is not' },
  null: { '==': 'is', '!=': 'is not' },
};

export function claimWords({ type, op, value }: Pick<Claim, 'type' | 'op' | 'value'>): string {
  const values = [value].flat().map((text) => (type === 'string' ? `“${text}”` : text));
  return `${OPERATORS[type]?.[op] ?? op} ${values.join(', ')}`;
}

export const MODES: Record<Mode, { name: string; meaning: string }> = {
  mpc: {
    name: 'Strongest',
    meaning:
      'To fake this proof, someone would have to break the cryptography or have the verifier’s help.',
  },
  split: {
    name: 'Balanced',
    meaning:
      'Less data. Someone who can divert the verifier’s traffic could fake what was asked, but not the answer.',
  },
  proxy: {
    name: 'Fastest',
    meaning:
      'Very little data. Someone who can divert the verifier’s traffic could fake the whole proof.',
  },
};

export function formatBytes(bytes: number): string {
  if (bytes < 10_000) return `${bytes.toLocaleString('en')} ${bytes === 1 ? 'byte' : 'bytes'}`;
  if (bytes < 1_000_000) return `${Math.round(bytes / 1000)} KB`;
  return `${(bytes / 1_000_000).toFixed(1)} MB`;
}

export const formatDuration = (seconds: number) =>
  seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;

export const formatTime = (seconds: number) =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
