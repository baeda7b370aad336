// What the search for a clicked value hands to the screens.
import type { Source } from '../capture/source.ts';
import type { Problem } from '../shared/problem.ts';

export type Action = 'show' | 'claim' | 'commit';
export type ValueType = 'number' | 'date' | 'string';

/** A value of an answer. Where it lies in a list, the selector names its row by position. */
export interface Field {
  selector: string;
  /** As the site sent it. */
  value: string;
  label: string;
  caption?: Captioned;
  /** It is an index in a packed document, which means nothing to a person. */
  isPointer?: boolean;
}

/** The site's own name for a value. It counts only if both of these selectors are proven. */
export interface Captioned {
  /** The caption's selector, to be shown as a field of the same request. */
  selector: string;
  text: string;
  /** The value's selector, spelled so that it ties the two together. */
  valueSelector: string;
}

/** How a fact or a seal reads a value. */
export interface Way {
  selector: string;
  type: ValueType;
  /** What follows `as`. */
  format?: string;
  /** The value when it is read so, in the units on screen. */
  meaning: string;
  /** What 1 on the screen is in the data, if that is not 1: 0.01 for a percentage, 1024 for KiB. */
  unit?: string;
  /** The screen's offset from UTC, such as `-05:00`, if the value falls on another day there. */
  zone?: string;
}

/** Values that no other row of a list has. A proof that names a row by them discloses them. */
export interface Key {
  fields: Field[];
  /** The row's selector with a filter in place of its position. Without one, the fields are shown. */
  filtered?: string;
}

/** The element of a list in which a value lies. */
export interface Row {
  /** The same for all the values in it. In JSON it is the row's selector. */
  id: string;
  /** The steadiest first. */
  keys: Key[];
}

export interface Place extends Field {
  source: Source;
  /** As the screen shows it. */
  shown: string;
  /** Whether the screen shows its caption near it, so that the user expects it in the proof. */
  isCaptionSeen?: boolean;
  /** They are shown with it, since they say what it is: a sign that stands apart, or an index. */
  companions: Field[];
  actions: Action[];
  /** If there are several, the user has to say which one the site means. */
  ways: Way[];
  /** Why an action is missing, or how the value differs from what the screen shows. */
  remark?: string;
  /** The innermost first. */
  rows: Row[];
  /** Totals and counts of its list. */
  totals: Place[];
  /** Its number among the values of its source's JSON. */
  leaf?: number;
}

/** One source of what was clicked. A text that is made of several fields has a place for each. */
export interface Answer {
  places: Place[];
  /** Other values of its row or object, by which a person can tell it from the next answer. */
  beside: string[];
}

/** Why nothing can be proven. */
export type Refusal =
  | { reason: 'unprovable'; problem: Problem }
  | { reason: 'buried'; source: string }
  | { reason: 'changed'; now: string }
  | { reason: 'typed' | 'absent' | 'none-taken' };

export interface Finding {
  /** The likeliest first. */
  answers: Answer[];
  /** Whether the evidence singles out the first answer. Otherwise the user is asked. */
  isSure: boolean;
  /** What to say if there is no answer, or the user takes none. */
  refusal: Refusal;
}

export const idOf = ({ source, selector }: Pick<Place, 'source' | 'selector'>): string =>
  `${source.key} ${selector}`;

/** The single values that tell a row from all others, and then the pairs that do. */
export function uniqueSets<T>(values: T[], isUnique: (set: T[]) => boolean): T[][] {
  const single = values.filter((it) => isUnique([it]));
  const shared = values.filter((it) => !single.includes(it)).slice(0, 4);
  const pairs = shared.flatMap((a, at) => shared.slice(at + 1).map((b) => [a, b]));
  return [...single.map((it) => [it]), ...pairs.filter(isUnique)];
}
