// Dates as a screen shows them, in any language, held against dates as data has them.
import type { Core } from './core.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** No time zone is further from UTC. */
const FURTHEST_ZONE = 14 * HOUR;
const SPANS: Record<string, number> = {
  s: MINUTE,
  m: MINUTE,
  h: HOUR,
  d: DAY,
  w: 7 * DAY,
  mo: 30.5 * DAY,
  y: 365 * DAY,
};

const TIME =
  /T?(?<![\d:])(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)?(?: ?([ap])\.?m\b\.?)?(?: ?(?:Z|UTC|GMT)?(?:[-+]\d\d?(?::?\d\d)?)?(?!\w))?/i;
const NUMERIC = /(?<![\d.])(\d{1,4})([./-]|\. |年)(\d\d?)(\2|月)(\d{1,4})日?(?!\.?\d)/;
const AGO = /^\D*?(\d+|\ban?\b) ?(mo|[smhdwy])[a-z]*\.? ago$/i;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(Z|[-+]\d\d:?\d\d)?)?$/;

/** A date on the screen. It has either the days that it can mean, or a span before now. */
export interface ShownDate {
  /** As `2026-12-03`. Without a year `-12-03`, and without a day `2026-12-`. */
  days: string[];
  /** As `09:15`. */
  time?: string;
  span?: [from: number, to: number];
}

/** A date in data. */
export interface SentDate {
  /** The day and perhaps the time, as a claim on days reads them: as written, or else in UTC. */
  written: string;
  instant?: number;
  format?: string;
  /** Whether a claim can compare it with an instant. */
  hasZone: boolean;
}

export interface DateMatch {
  sent: SentDate;
  certainty: 'exact' | 'loose' | 'doubtful';
  /** Minutes ahead of UTC, if the screen shows another day than the one that a claim reads. */
  offset?: number;
}

const two = (number: number | string) => String(number).padStart(2, '0');
const isoOf = (instant: number) => new Date(instant).toISOString().slice(0, 16);

/** The months' names in these languages and in English, in lower case, each with its number. */
export function monthsIn(languages: readonly string[]): Map<string, number> {
  const months = new Map([['sept', 9]]);
  for (const language of [...languages, 'en'].filter((it) =>
    /^[a-z]{2,3}(-[a-z]{2})?$/i.test(it),
  )) {
    // Some languages inflect a month after a day.
    for (const options of [
      { month: 'long' },
      { month: 'short' },
      { month: 'long', day: 'numeric' },
    ] as const) {
      const format = new Intl.DateTimeFormat(language, { ...options, calendar: 'gregory' });
      for (let month = 1; month <= 12; month++) {
        const name = format
          .formatToParts(new Date(2000, month - 1, 15))
          .find(({ type }) => type === 'month');
        months.set(name?.value.toLowerCase().replace('.', '') ?? '', month);
      }
    }
  }
  return months;
}

function daysIn(text: string, months: Map<string, number>, core: Core): string[] {
  const numeric = NUMERIC.exec(text);
  if (numeric) {
    const [all, first = '', mark = '', month, second, last = ''] = numeric;
    if (/\d/.test(text.replace(all, ''))) return [];
    const centuries = first.length < 4 && last.length === 2 ? ['20', '19'] : [''];
    const start = first.length === 4 ? `${first}/${month}/` : `${first}${mark}${month}${second}`;
    return centuries
      .flatMap((century) => core.readings(start + century + last))
      .filter(({ type }) => type === 'date')
      .map(({ value }) => value);
  }
  // A weekday can be spelled as a month is, as "mar." is in French, and comes before it.
  const month = (text.toLowerCase().match(/\p{L}+/gu) ?? [])
    .map((word) => months.get(word))
    .findLast(Boolean);
  const numbers = text.match(/\d+/g) ?? [];
  const [year, day] = [numbers.find((it) => it.length === 4), numbers.find((it) => it.length <= 2)];
  const isWhole = numbers.length > 0 && numbers.length === Number(!!year) + Number(!!day);
  return month && isWhole ? [`${year ?? ''}-${two(month)}-${day ? two(day) : ''}`] : [];
}

export function shownDate(
  text: string,
  months: Map<string, number>,
  core: Core,
): ShownDate | undefined {
  if (text.length > 80) return undefined;
  const [, count, unit = ''] = AGO.exec(text) ?? [];
  const span = SPANS[unit.toLowerCase()];
  if (span) {
    const then = Date.now() - (unit === 's' ? 0 : span * (Number(count) || 1));
    return { days: [], span: [then - span - 5 * MINUTE, then + span] };
  }
  const [clock = '', hour, minute, half] = TIME.exec(text) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const days = daysIn(text.replace(clock, ' '), months, core);
  return days.length > 0
    ? { days, time: clock ? `${two(hours)}:${minute}` : undefined }
    : undefined;
}

/** Each date that a value of data can be. */
export function sentDates(text: string, core: Core): SentDate[] {
  if (/^-?\d{9,13}(\.\d+)?$/.test(text)) {
    const isInSeconds = Math.abs(Number(text)) < 1e10;
    const instant = Number(text) * (isInSeconds ? 1000 : 1);
    const format = isInSeconds ? 'epoch' : 'epoch-ms';
    return [{ written: isoOf(instant), instant, format, hasZone: true }];
  }
  const [, day, time, zone] = ISO.exec(text) ?? [];
  if (day) {
    // A time without a zone is most often UTC's.
    const parsed = time ? Date.parse(`${day}T${time}${zone ?? 'Z'}`) : Number.NaN;
    const instant = Number.isNaN(parsed) ? undefined : parsed;
    return [{ written: time ? `${day}T${time}` : day, instant, hasZone: !!zone }];
  }
  const readings = /\d{4}/.test(text) ? core.readings(text) : [];
  return readings
    .filter(({ type }) => type !== 'number')
    .map(({ type, value, format }) => ({
      written: value.slice(0, 16),
      instant: type === 'instant' ? Date.parse(value) : undefined,
      format: format ?? undefined,
      hasZone: type === 'instant',
    }));
}

/** Whether `shown` is how a screen could show `sent`, in the site's zone, in UTC or in the user's. */
export function matchDate(shown: ShownDate, sent: SentDate): DateMatch | undefined {
  const { days, time, span } = shown;
  const { written, instant } = sent;
  if (span) {
    const then = instant ?? Date.parse(written);
    return span[0] <= then && then <= span[1] ? { sent, certainty: 'loose' } : undefined;
  }
  const hasDay = (iso: string) => days.some((day) => iso.slice(0, 10).includes(day));
  const fits = (iso: string) => hasDay(iso) && (!time || iso.length === 10 || iso.endsWith(time));
  const certainty = days[0]?.length === 10 ? 'exact' : 'loose';
  if (fits(written)) return { sent, certainty };
  if (instant === undefined) return undefined;
  const inZone = (offset: number, certainty: DateMatch['certainty']) =>
    fits(isoOf(instant + offset * MINUTE))
      ? { sent, certainty, offset: hasDay(written) ? undefined : offset }
      : undefined;
  const usual = inZone(-new Date(instant).getTimezoneOffset(), certainty) ?? inZone(0, certainty);
  if (usual || ![-FURTHEST_ZONE, 0, FURTHEST_ZONE].some((it) => hasDay(isoOf(instant + it))))
    return usual;
  // A site may show the zone of the user's profile. The minutes then tell which that is.
  const offsets = Array.from({ length: 57 }, (_, at) => (at % 2 ? -30 : 30) * Math.ceil(at / 2));
  return offsets.map((offset) => inZone(offset, time ? 'loose' : 'doubtful')).find(Boolean);
}

export const zoneOf = (offset: number): string =>
  `${offset < 0 ? '-' : '+'}${two(Math.floor(Math.abs(offset) / 60))}:${two(Math.abs(offset) % 60)}`;
