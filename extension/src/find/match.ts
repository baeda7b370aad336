// Whether a text on the screen means a value of the site's data. A date matches only a date, and an
// amount only a number: digits that merely recur count for nothing.
import { cached } from '../shared/collections.ts';
import type { Core, Reading } from './core.ts';
import {
  type DateMatch,
  matchDate,
  monthsIn,
  type ShownDate,
  sentDates,
  shownDate,
} from './dates.ts';

const DECIMAL = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;
const SCALED = /^(.*\d) ?(?:([kMG])i?B|(K)i?B|([kKMB]))$/;
const TRUTHS: Record<string, RegExp> = {
  true: /^(yes|on|enabled|active|verified|✓|✔)$/,
  false: /^(no|off|disabled|inactive|✗|✘)$/,
};

interface ShownNumber {
  value: number;
  /** What its last digit is worth. */
  step: number;
  /** By how much it was shortened: 1000 in "1.2k". */
  factor: number;
}

/** A text on the screen, with all that it can mean. */
export interface Shown {
  text: string;
  plain: string;
  numbers: ShownNumber[];
  date?: ShownDate;
  isMoney: boolean;
  /** How many words stand around its number. */
  words: number;
}

/** How a number is written, and how the screen's differs from it. */
export interface NumberMatch {
  reading: Reading;
  unit: 'same' | 'cents' | 'fraction' | 'scaled';
  factor: number;
  hasOtherSign: boolean;
}

export interface Match {
  /** A loose match needs more evidence than an exact one, and a doubtful one needs the user's word. */
  certainty: 'exact' | 'loose' | 'doubtful';
  number?: NumberMatch;
  date?: DateMatch;
  /** Only the letters and digits are the same. */
  isAlike?: boolean;
}

export const squeeze = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[\s\p{Cf}]/gu, '')
    .toLowerCase();
export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/**
 * The longest run of words in `text` that holds all its digits and that a claim can read, such as
 * "$5.00" in "Balance: $5.00 today".
 */
export function readablePart(
  text: string,
  core: Core,
): { part: string; readings: Reading[] } | undefined {
  if (core.readings(text).length > 0) return { part: text, readings: core.readings(text) };
  const words = text.length <= 200 ? text.split(' ') : [];
  const hasDigit = (word: string) => /\d/.test(word);
  const [first, last] = [words.findIndex(hasDigit), words.findLastIndex(hasDigit)];
  if (first < 0) return undefined;
  const windows = [2, 1, 0].flatMap((left) =>
    [2, 1, 0].map((right) => {
      const part = words
        .slice(Math.max(0, first - left), last + 1 + right)
        .join(' ')
        .replace(/[.,;:!]$/, '');
      return { part, readings: core.readings(part), next: words[last + 1 + right] };
    }),
  );
  const read = windows.filter(({ readings }) => readings.length > 0);
  // The core refuses "5 million" and "5 overdrawn", so their 5 must not be read alone.
  const isChanged = ({ part, readings, next = '' }: (typeof read)[number]) =>
    readings[0]?.type === 'number' &&
    /^(\p{L}{3,}|[kKmMB])\b/u.test(next) &&
    /\d$/.test(part) &&
    core.readings(`1 ${lettersOf(next)}`).length === 0;
  return read.filter((it) => !isChanged(it)).sort((a, b) => b.part.length - a.part.length)[0];
}

function numbersIn(text: string, core: Core): ShownNumber[] {
  const [, digits = '', bytes, kilobytes, short] = SCALED.exec(text) ?? [];
  const power =
    'kMG'.indexOf((bytes ?? kilobytes ?? short ?? '?').replace('K', 'k').replace('B', 'G')) + 1;
  // A lone B stands for billions or for bytes.
  const factors = [
    ...(text.endsWith('iB') ? [] : [1000 ** power]),
    ...(short === 'B' ? [1] : power > 0 && !short ? [1024 ** power] : []),
  ];
  // "#12" and "Inbox (12)" hold a number, though no claim reads them.
  const bare =
    power > 0
      ? digits
      : text
          .replace(/#(?=\d)|\((\d+)\)/, ' $1')
          .replace(/(\d)([a-z°]{1,2})$/, '$1')
          .trim();
  const { part = '', readings = [] } = readablePart(bare, core) ?? {};
  // Of the two meanings of DR and CR, the first is that of an account's statement.
  const numbers = readings.filter(
    ({ type, format }) => type === 'number' && !format?.includes('CR negative'),
  );
  return numbers.flatMap(({ value, format }) => {
    const point = /(.)(?:56|78)\b/.exec(format ?? '')?.[1] ?? '.';
    const places = new RegExp(String.raw`\d[${point}](\d+)`).exec(part)?.[1]?.length ?? 0;
    return factors.map((factor) => ({
      value: Number(value) * factor,
      step: factor / 10 ** places,
      factor,
    }));
  });
}

function matchNumber(shown: Shown, reading: Reading): Match | undefined {
  const sent = Number(reading.value);
  const found: Match[] = [];
  // A double cannot tell longer numbers apart.
  for (const { value, step, factor } of Math.abs(sent) < 1e15 ? shown.numbers : []) {
    const isScaled = factor > 1;
    const mayBeCents =
      (shown.isMoney || step === 0.01) && Number.isInteger(sent) && !shown.text.includes('%');
    const units = [
      [isScaled ? 'scaled' : 'same', sent] as const,
      ...(mayBeCents && !isScaled ? [['cents', sent / 100] as const] : []),
      ...(shown.text.includes('%') ? [['fraction', sent * 100] as const] : []),
    ];
    for (const [unit, own] of units) {
      const distance = Math.abs(Math.abs(own) - Math.abs(value)) / step;
      if (distance > (value === 0 ? 1e-6 : 0.5001)) continue;
      const hasOtherSign = own * value < 0;
      const certainty = hasOtherSign
        ? 'doubtful'
        : distance < 1e-4 && !isScaled
          ? 'exact'
          : 'loose';
      found.push({ certainty, number: { reading, unit, factor, hasOtherSign } });
    }
  }
  return best(found);
}

/** More is surer. */
export const CERTAINTY = { exact: 2, loose: 1, doubtful: 0 };
const best = (matches: (Match | undefined)[]) =>
  matches
    .filter((it) => it !== undefined)
    .sort((a, b) => CERTAINTY[b.certainty] - CERTAINTY[a.certainty])[0];

function matchText({ plain, numbers }: Shown, value: string): Match | undefined {
  if (value.length > 8000) return undefined;
  const own = squeeze(value);
  if (own === plain) return { certainty: 'exact' };
  if (TRUTHS[value]?.test(plain)) return { certainty: 'loose' };
  const cut = /^(.{6,})(?:…|\.\.\.)$/.exec(plain)?.[1];
  if (cut && own.startsWith(cut)) return { certainty: 'loose' };
  // "In progress" for IN_PROGRESS, and a name for the markup around it. In a number every mark counts.
  const [letters, ownLetters] = [lettersOf(plain), lettersOf(own.replace(/<[^<>]*>/g, ''))];
  const isAlike = numbers.length === 0 && letters.length > 2 && letters === ownLetters;
  return isAlike ? { certainty: /\p{L}/u.test(letters) ? 'exact' : 'loose', isAlike } : undefined;
}

export type Matcher = ReturnType<typeof matcherFor>;

/** `languages` are those in which the screen may name a month. */
export function matcherFor(core: Core, languages: readonly string[]) {
  const months = monthsIn(languages);
  const known = new Map<string, Shown>();

  function read(text: string): Shown {
    const spaced = text.replace(/\p{Cf}|^[~≈] ?/gu, '').replace(/\s+/g, ' ');
    const date = shownDate(spaced, months, core);
    const numbers = date ? [] : numbersIn(spaced, core);
    const isMoney = numbers.length > 0 && /\p{Sc}|\b[A-Z]{3}\b/u.test(spaced);
    const words = numbers.length > 0 ? (spaced.match(/\p{L}*\p{Ll}{2}\p{L}*/gu)?.length ?? 0) : 0;
    return { text, plain: squeeze(text), numbers, date, isMoney, words };
  }

  function numbersOf(value: string): Reading[] {
    if (DECIMAL.test(value))
      return [{ type: 'number', format: core.readings(value)[0]?.format ?? null, value }];
    return core.readings(value).filter(({ type }) => type === 'number');
  }

  function byMeaning(shown: Shown, value: string): Match | undefined {
    const { date, numbers } = shown;
    if (value.length > 64 || !/\d/.test(value)) return undefined;
    if (date) {
      const matches = sentDates(value, core).map((sent) => matchDate(date, sent));
      return best(matches.map((it) => it && { certainty: it.certainty, date: it }));
    }
    if (numbers.length === 0 || /^0\d/.test(value)) return undefined;
    // Most values are plain decimals that do not match, and those need no call into the core.
    if (DECIMAL.test(value) && !matchNumber(shown, { type: 'number', format: null, value }))
      return undefined;
    if (/\p{L}{4}|\d[-:/]\d/u.test(value)) return undefined;
    return best(numbersOf(value).map((reading) => matchNumber(shown, reading)));
  }

  return {
    shown: (text: string): Shown => cached(known, text, () => read(text)),
    match(shown: Shown, value: string): Match | undefined {
      if (!value || !shown.plain) return undefined;
      const meant = byMeaning(shown, value);
      return meant?.certainty === 'exact' ||
        (DECIMAL.test(value) && shown.numbers.length > 0 && value !== shown.text)
        ? meant
        : best([meant, matchText(shown, value)]);
    },
  };
}

/** How unlikely it is that a value matches this text by chance. */
export function rarityOf({ plain, numbers, date, text }: Shown): 'rare' | 'usual' | 'common' {
  if (date) return date.days[0]?.length === 10 ? 'rare' : 'usual';
  if (numbers.length === 0)
    return plain.length >= 10 || (plain.length >= 6 && /[\s\d@]/.test(text)) ? 'rare' : 'usual';
  const digits = plain.replace(/\D/g, '').replace(/^0+|0+$/g, '').length;
  const isYear = /^(19|20)\d\d$/.test(plain);
  return digits >= 4 && !isYear
    ? 'rare'
    : digits >= 3 || /\p{Sc}|\d[.,]\d/u.test(plain)
      ? 'usual'
      : 'common';
}
