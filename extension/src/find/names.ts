// Whether the name of a JSON value says what the page says of the clicked one.
import type { Picked } from '../shared/messages.ts';
import { type JsonValue, lineageOf } from './json.ts';

const set = (words: string) => new Set(words.split(' '));
/** Words of style sheets and of grammar, which name no value. */
const NOISE = set(
  'the and for you your has have text font bold size col row cell item flex grid right left center block inline data container wrapper content css small large muted',
);
/** A value with such a name is named by its parent. */
const GENERIC = set(
  'value amount count total state status name label number cents formatted display length',
);
const MONEY = set(
  'amount balance price total cost fee sum cents salary due paid pay net gross rent income',
);
const NOT_MONEY = set(
  'id size count page version quantity qty index offset year width height length timeout port',
);

export const wordsOf = (text: string): string[] =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/\p{L}{2,}/gu) ?? [];

/** "Stars" fits `star_count`, and "Created" fits `creation`. */
const stemOf = (word: string) => word.replace(/(?<=...)(ies|es|s|y|e)$/, '').slice(0, 5);

/** The keys on the way to a value, the nearest first. The address names the root. */
export function namesOf(value: JsonValue, url: string): string[] {
  const keys = lineageOf(value)
    .map(({ name }) => name)
    .filter(
      (name) => typeof name === 'string' && name && !/^(data|node|edges|attributes)$/.test(name),
    );
  return [
    ...(keys as string[]),
    new URL(url).pathname.split('/').findLast((it) => /^\D+$/.test(it)) ?? '',
  ];
}

export const isId = ([name = '']: string[]): boolean => wordsOf(name).at(-1) === 'id';

export const isNoAmount = ([name = '']: string[]): boolean =>
  wordsOf(name).some((word) => NOT_MONEY.has(word)) &&
  !wordsOf(name).some((word) => MONEY.has(word));

/** Rates names by the caption, the element's own names and the clicked words. 1 or more is a real fit. */
export function namesRater(
  { label, text, setting }: Picked,
  isMoney: boolean,
  hasWords: boolean,
): (names: string[]) => number {
  const marks = (setting?.lineage ?? []).slice(0, 2).flatMap(({ id, classes }) => [id, ...classes]);
  // A tooltip may say what a bare number counts, as "12 files, 3 folders" does.
  const tips = [
    ...(setting?.fuller ?? []),
    ...(setting?.lineage.find(({ texts }) => texts.length > 0)?.texts ?? []),
  ];
  const units = tips.map(
    (tip) => /^ (\p{L}+)/u.exec(` ${tip}`.split(` ${text}`)[1] ?? '')?.[1] ?? '',
  );
  const hinted = wordsOf([label, hasWords ? text : '', ...marks, ...units].join(' '));
  const stems = new Set(
    hinted.filter((word) => word === 'id' || (word.length > 2 && !NOISE.has(word))).map(stemOf),
  );
  for (const word of wordsOf(label)) if (word === 'size') stems.add(word);
  const caption = wordsOf(label.replace(/ \(.*/, '')).map(stemOf).join();
  const hits = (name = '') => wordsOf(name).filter((word) => stems.has(stemOf(word))).length;
  return ([own = '', parent]) => {
    const words = wordsOf(own);
    const isCaption = caption !== '' && words.map(stemOf).join() === caption;
    const isAmount = (name = '') => isMoney && wordsOf(name).some((word) => MONEY.has(word));
    const amount = isAmount(own) ? 1 : isAmount(parent) ? 0.6 : 0;
    const parentWeight = words.every((word) => GENERIC.has(word)) ? 1 : 0.4;
    return hits(own) + Number(isCaption) + amount + parentWeight * Math.min(hits(parent), 2);
  };
}
