// A text that a page put together from several fields, such as a first and a last name.
import type { Click } from './click.ts';
import type { Content } from './content.ts';
import type { JsonValue } from './json.ts';
import { isList, membersOf } from './json-rows.ts';
import { lettersOf, type Match, squeeze } from './match.ts';

const MAX_WORDS = 20;
const MAX_OBJECTS = 200;
/** What parts two values that are no text, such as the ends of a period. */
const DIVIDER = / (?:[-–—·•|/]|to|of) /;

export interface Part {
  value: JsonValue;
  shown: string;
  match: Match;
}

export interface Cover {
  parts: Part[];
  /** Whether the parts leave no letter and no digit over, and no other member could be one of them. */
  isWhole: boolean;
}

const trimmed = (text: string) => text.replace(/^[(<“"@]|[,;:)>”"!.]+$/g, '');

/** The ways in which the members of one object make up the clicked text, or a good part of it. */
export function coversIn(content: Content, click: Click): Cover[] {
  const { text } = click.picked;
  const words = text.split(' ');
  if (words.length < 2 || words.length > MAX_WORDS) return [];
  const runs = words
    .flatMap((_, from) => words.slice(from).map((_, more) => ({ from, to: from + more + 1 })))
    .filter(({ from, to }) => to - from < words.length)
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .flatMap(({ from, to }) => {
      const run = words.slice(from, to).join(' ');
      return [...new Set([run, trimmed(run)])]
        .filter(lettersOf)
        .map((shown) => ({ from, to, shown }));
    });
  const texts = new Set(
    runs.map(({ shown }) => squeeze(shown)).filter((it) => /\p{L}.|.\p{L}/u.test(it)),
  );
  const pieces = DIVIDER.test(text) ? text.split(DIVIDER).slice(0, 3).map(click.shown) : [];
  const seeds = content.leaves.filter(
    (it) =>
      it.text.length < text.length + 32 &&
      (texts.has(squeeze(it.text)) ||
        pieces.some((piece) => click.match(piece, it.text)?.certainty === 'exact')),
  );
  const holders = seeds
    .flatMap(({ parent }) => [parent, parent?.parent])
    .filter((it) => it?.type === 'object' && !isList(it));

  function coverBy(holder: JsonValue): Cover {
    const members = membersOf(holder)
      .slice(0, 200)
      .sort((a, b) => Number(b.parent === holder) - Number(a.parent === holder));
    let isOnlyWay = true;
    const taken: (Part & { from: number; to: number })[] = [];
    for (const { from, to, shown } of runs) {
      if (taken.some((it) => it.from < to && from < it.to)) continue;
      const read = click.shown(shown);
      for (const value of members) {
        const match = click.match(read, value.text);
        // A number must not swallow the words or the currency code beside it.
        const swallows = (match?.number && read.words > 0) || (match?.date && DIVIDER.test(shown));
        if (match?.certainty !== 'exact' || swallows || taken.some((it) => it.value === value))
          continue;
        taken.push({ value, shown, match, from, to });
        isOnlyWay &&= !members.some(
          (it) =>
            it !== value &&
            it.parent === value.parent &&
            it.text === value.text &&
            text.split(shown).length === 2,
        );
        break;
      }
    }
    const left = words.filter((_, at) => !taken.some(({ from, to }) => from <= at && at < to));
    return {
      parts: taken.sort((a, b) => a.from - b.from),
      isWhole: isOnlyWay && /^(to|of)?$/.test(lettersOf(left.join(''))),
    };
  }

  const covers = [...new Set(holders)]
    .slice(0, MAX_OBJECTS)
    .flatMap((it) => (it ? [coverBy(it)] : []));
  const isIn = (a: Cover, b: Cover) =>
    a.parts.every(({ value }) => b.parts.some((it) => it.value === value));
  const isEnough = ({ parts }: Cover) =>
    parts.map(({ shown }) => shown).join(' ').length >= Math.min(6, text.length / 3);
  // An object and its parent often give the same parts, or the parent more.
  return covers.filter(
    (cover, at) =>
      isEnough(cover) &&
      !covers.some(
        (other, otherAt) =>
          other !== cover && isIn(cover, other) && (otherAt < at || !isIn(other, cover)),
      ),
  );
}
