// What can be done with a value, so that a fact about it means what the screen shows.
import Big from 'big.js';
import type { Core, Reading } from './core.ts';
import { type DateMatch, type SentDate, sentDates, zoneOf } from './dates.ts';
import type { Match, NumberMatch } from './match.ts';
import type { Action, Uses, Way } from './place.ts';

export const showOnly = (remark?: string): Uses => ({ actions: ['show'], ways: [], remark });
export const anyUse = (ways: Way[], remark?: string): Uses => ({
  actions: ['show', 'claim', 'commit'],
  ways,
  remark,
});

export const OTHER_SIGN =
  'The site sends this amount apart from its sign. A fact about the amount alone would mislead, so it can only be shown.';

const IN_SCREEN_UNITS = { same: '1', scaled: '1', cents: '0.01', fraction: '100' };

/** Account and phone numbers have digits but no size. */
const isName = (text: string) => /^0\d|\d{13}|^\+\d{7}/.test(text);

const DECIMAL = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i;

/** An exact product, as a plain decimal. A text that is no number stays as it is, for the core to refuse. */
export const times = (decimal: string, factor: string): string =>
  DECIMAL.test(decimal.trim()) ? Big(decimal.trim()).times(factor).toFixed() : decimal;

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

function usesOfNumber({ selector, type }: Sent, match: NumberMatch): Uses {
  const { reading, unit, factor, hasOtherSign } = match;
  if (hasOtherSign) return showOnly(OTHER_SIGN);
  const written = type === 'number' ? undefined : (reading.format ?? undefined);
  const format = unit === 'cents' ? (written ? `${written} in cents` : 'cents') : written;
  const meaning = times(reading.value, IN_SCREEN_UNITS[unit]);
  const way: Way = { selector, type: 'number', format, meaning };
  if (unit === 'same' || unit === 'cents')
    return anyUse([way], unit === 'cents' ? 'The site sends it in cents.' : undefined);
  // A seal would not remember the screen's unit.
  const actions: Action[] = ['show', 'claim'];
  const inUnits = (ways: Way[], remark: string) => ({ actions, ways, remark });
  if (unit === 'fraction')
    return inUnits([{ ...way, unit: '0.01' }], 'The site sends it as a fraction of 1.');
  const shortened = String(Number((Number(meaning) / factor).toPrecision(4)));
  const scaled = { ...way, meaning: shortened, unit: String(factor) };
  return inUnits([scaled], 'The site sends it unshortened.');
}

const asDate = (selector: string, { format, written }: SentDate): Way => ({
  selector,
  type: 'date',
  format,
  meaning: written.slice(0, 10),
});

function usesOfDate({ selector }: Sent, { sent, offset, certainty }: DateMatch): Uses {
  const remark = sent.format?.startsWith('epoch')
    ? 'The site sends it as the time since 1970.'
    : undefined;
  const way = asDate(selector, sent);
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
  return anyUse(date ? [asDate(selector, date), asNumber] : [asNumber]);
}
