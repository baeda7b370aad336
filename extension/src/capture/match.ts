// Decides whether text on a page could be how the page shows a value from its data.

/** A number as written. A space or an apostrophe counts only between groups of three digits. */
export const NUMBER = /\d(?:[.,]?\d|[\s'’](?=\d{3}(?!\d)))*/g;
const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ]|$)/;
const DECIMAL = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;

const squeeze = (text: string) => text.normalize('NFKC').replace(/\s/g, '').toLowerCase();

/** Each way to read a written number: "1.234" is either a thousand and more, or one and a bit. */
function readings(written: string): { value: number; places: number }[] {
  return ['.', ','].flatMap((point) => {
    const [whole = '', fraction = '', ...rest] = written.split(point);
    const isGrouped = /^(\d+|\d{1,3}(\D\d{2,3})*\D\d{3})$/.test(whole);
    if (rest.length > 0 || /\D/.test(fraction) || !isGrouped) return [];
    return [{ value: Number(`${whole.replace(/\D/g, '')}.${fraction}0`), places: fraction.length }];
  });
}

function numberScorer(shown: string): (number: number) => number {
  const written = shown.match(NUMBER) ?? [];
  const candidates = written.flatMap(readings);
  const negative = /[-−–]\s*\D{0,4}\d|^\(.*\)$|\d-$/.test(shown);
  return (number) => {
    const size = Math.abs(number);
    const scores = candidates.map(({ value, places }) => {
      const roundsTo = (other: number) => Math.abs(other - value) <= 0.5000001 / 10 ** places;
      if (size === value) return 0.95;
      if (value !== 0 && roundsTo(size)) return 0.7;
      if (places === 2 && Number.isInteger(size) && roundsTo(size / 100)) return 0.6;
      return shown.includes('%') && value !== 0 && roundsTo(size * 100) ? 0.6 : 0;
    });
    const signAgrees = number < 0 === negative;
    return Math.max(0, ...scores) * (signAgrees ? 1 : 0.6) * (written.length > 1 ? 0.5 : 1);
  };
}

function showsDate(shown: string, [year, month, day]: number[]): boolean {
  const numbers = (shown.match(/\d+/g) ?? []).map(Number);
  const name = (locale?: string) =>
    new Date(2000, Number(month) - 1).toLocaleString(locale, { month: 'short' }).replace('.', '');
  const named = [name('en'), name()].some((word) => squeeze(shown).includes(squeeze(word)));
  const wanted = (named ? [year, day] : [year, month, day]).map(Number);
  const sorted = (list: number[]) => list.toSorted((a, b) => a - b).join();
  return sorted(numbers.slice(0, wanted.length)) === sorted(wanted);
}

/** Makes a function that rates a value from 0 (unrelated) to 1 (the very text that is shown). */
export function matcher(shown: string): (value: string) => number {
  const squeezed = squeeze(shown);
  const scoreNumber = numberScorer(shown);
  return (value) => {
    const plain = squeeze(value);
    if (plain === '') return 0;
    if (plain === squeezed) return 1;
    if (DECIMAL.test(value)) return scoreNumber(Number(value));
    const date = ISO_DATE.exec(value);
    if (date) return showsDate(shown, date.slice(1).map(Number)) ? 0.9 : 0;
    const isPart = plain.length >= 4 && squeezed.includes(plain);
    return isPart ? 0.2 + (0.5 * plain.length) / squeezed.length : 0;
  };
}
