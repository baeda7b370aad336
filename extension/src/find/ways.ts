// What can be done with a value, so that a fact about it means what the screen shows.
import type { Core, Reading } from './core.ts';
import { sentDates, zoneOf } from './dates.ts';
import type { Match } from './match.ts';
import type { Action, Place, Way } from './place.ts';

export type Uses = Pick<Place, 'actions' | 'ways' | 'remark'>;

export const showOnly = (remark?: string): Uses => ({ actions: ['show'], ways: [], remark });
export const anyUse = (ways: Way[], remark?: string): Uses => ({
  actions: ['show', 'claim', 'commit'],
  ways,
  remark,
});

export const OTHER_SIGN =
  'The site sends this amount apart from its sign. A fact about the amount alone would mislead, so it can only be shown.';

/** Account and phone numbers have digits but no size. */
const isName = (text: string) => /^0\d|\d{13}|^\+\d{7}/.test(text);

/** A decimal with its point moved to the right by `places`, exactly. */
export function shifted(decimal: string, places: number): string {
  const [, sign = '', whole = '', fraction = '', power = '0'] =
    /^(-?)(\d*)\.?(\d*)(?:e([-+]?\d{1,2}))?$/i.exec(decimal.trim()) ?? [];
  if (!whole && !fraction) return decimal;
  const by = places + Number(power);
  const padding = '0'.repeat(Math.abs(by));
  const [digits, point] = [
    padding + whole + fraction + padding,
    padding.length + whole.length + by,
  ];
  const [left, right] = [
    digits.slice(0, point).replace(/^0+/, ''),
    digits.slice(point).replace(/0+$/, ''),
  ];
  return `${sign}${left || '0'}${right && `.${right}`}`;
}

/** The product of two decimals, exactly. */
export function times(a: string, b: string): string {
  const places = Math.max(...[a, b].map((it) => shifted(it, 0).split('.')[1]?.length ?? 0));
  const [left = '', right = ''] = [a, b].map((it) => shifted(it, places));
  return /^-?\d+$/.test(left) ? shifted(String(BigInt(left) * BigInt(right)), -2 * places) : a;
}

/** The ways to read a text by itself: one for each number or day that it can mean, or else as text. */
export function waysOfText(selector: string, text: string, readings: Reading[]): Way[] {
  // An ISO instant is also read as the day that it starts with.
  const hasDay = readings.some(({ type }) => type === 'date');
  const ways = readings
    .filter(({ type }) => (type === 'number' ? !isName(text) : type === 'date' || !hasDay))
    .map(
      ({ type, format, value }): Way =>
        type === 'number'
          ? { selector, type, format: format ?? undefined, meaning: value }
          : { selector, type: 'date', format: format ?? undefined, meaning: value.slice(0, 10) },
    );
  return ways.length > 0 ? ways : [{ selector, type: 'string', meaning: text }];
}

interface Sent {
  selector: string;
  value: string;
  /** JSON's type. Text in a page is a string. */
  type: string;
}

function usesOfNumber(
  { selector, type }: Sent,
  { reading, unit, factor, hasOtherSign }: NonNullable<Match['number']>,
): Uses {
  if (hasOtherSign) return showOnly(OTHER_SIGN);
  const written = type === 'number' ? undefined : (reading.format ?? undefined);
  const format = unit === 'cents' ? (written ? `${written} in cents` : 'cents') : written;
  const meaning = shifted(reading.value, { same: 0, scaled: 0, cents: -2, fraction: 2 }[unit]);
  const way: Way = { selector, type: 'number', format, meaning };
  if (unit === 'same' || unit === 'cents')
    return anyUse([way], unit === 'cents' ? 'The site sends it in cents.' : undefined);
  // A seal would not remember the screen's unit.
  const actions: Action[] = ['show', 'claim'];
  if (unit === 'fraction')
    return {
      actions,
      ways: [{ ...way, unit: '0.01' }],
      remark: 'The site sends it as a fraction of 1.',
    };
  const shortened = String(Number((Number(meaning) / factor).toPrecision(4)));
  return {
    actions,
    ways: [{ ...way, meaning: shortened, unit: String(factor) }],
    remark: 'The site sends it unshortened.',
  };
}

function usesOfDate(
  { selector }: Sent,
  { sent, offset, certainty }: NonNullable<Match['date']>,
): Uses {
  const remark = sent.format?.startsWith('epoch')
    ? 'The site sends it as the time since 1970.'
    : undefined;
  const way: Way = {
    selector,
    type: 'date',
    format: sent.format,
    meaning: sent.written.slice(0, 10),
  };
  if (offset === undefined) return anyUse([way], remark);
  if (!sent.hasZone || certainty === 'doubtful')
    return showOnly('The site sends it in another time zone, in which it falls on another day.');
  const meaning = new Date((sent.instant ?? 0) + offset * 60_000).toISOString().slice(0, 10);
  return anyUse([{ ...way, meaning, zone: zoneOf(offset) }], remark);
}

/** `match` says how the screen shows the value, if it was clicked. */
export function usesOf(sent: Sent, match: Match | undefined, shown: string, core: Core): Uses {
  const { selector, value, type } = sent;
  if (type === 'boolean' || type === 'null') return showOnly();
  // Where the screen repeats a text such as "1.234", it does not settle what that means.
  if (type === 'string' && (value === shown || !(match?.number || match?.date))) {
    return anyUse(waysOfText(selector, value, core.readings(value)));
  }
  if (match?.date) return usesOfDate(sent, match.date);
  if (match?.number) return usesOfNumber(sent, match.number);
  const [date] = /date|time|(ed|born)_?(at|on)\W*$/i.test(selector.slice(-24))
    ? sentDates(value, core)
    : [];
  const asNumber: Way = { selector, type: 'number', meaning: value };
  return anyUse(
    date
      ? [
          { selector, type: 'date', format: date.format, meaning: date.written.slice(0, 10) },
          asNumber,
        ]
      : [asNumber],
  );
}
