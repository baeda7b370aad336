// A click, read once for all the sources that it is held against.
import type { Picked, Step } from '../shared/messages.ts';
import type { Core } from './core.ts';
import { type Match, type Matcher, matcherFor, type Shown } from './match.ts';

/** Words with which a screen stands in for a date that an attribute has in full. */
const RELATIVE = /\d|ago|now|today|yesterday|tomorrow|last|next/i;

export interface Click extends Matcher {
  core: Core;
  picked: Picked;
  lineage: Step[];
  /** The clicked text, with its sign if that stands apart. */
  own: Shown;
  /** How a value matches the clicked text, or the fuller form that the page keeps of it. */
  matchOwn(value: string): Match | undefined;
}

export function clickOf(picked: Picked, core: Core, languages: readonly string[]): Click {
  const { text, setting } = picked;
  const { sign = '', fuller = [], lineage = [], language = '' } = setting ?? {};
  const matcher = matcherFor(core, [language, ...languages]);
  const own = matcher.shown(/^[DC]R$/i.test(sign) ? `${text} ${sign}` : sign + text);
  const isTime = lineage.slice(0, 2).some(({ name }) => name.includes('time'));
  const isAmount = own.numbers.length > 0 && own.words === 0 && !/\d[a-z]/.test(own.plain);
  const isFuller = ({ date, numbers, words }: Shown) =>
    date
      ? isTime || (RELATIVE.test(text) && !isAmount)
      : words === 0 && numbers.some(({ value }) => matcher.match(own, String(value)));
  const full = fuller.map(matcher.shown).find(isFuller);
  return {
    ...{ ...matcher, core, picked, lineage },
    own: full ?? own,
    matchOwn: (value) =>
      (full && matcher.match(full, value)) ||
      (full && value !== text ? undefined : matcher.match(own, value)),
  };
}
