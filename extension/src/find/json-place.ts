// From a JSON value to all that the screens offer for it.
import type { Content } from './content.ts';
import { isContainer, type JsonValue } from './json.ts';
import { fieldOf, isList, membersOf, pointersOf, rowsAround, rowsOf } from './json-rows.ts';
import type { Match } from './match.ts';
import { barePlace, type Place } from './place.ts';
import { isKind, placeOfTotal, totalOf } from './totals.ts';
import { usesOf } from './ways.ts';

/** How a value was clicked. One that is ticked in the page's data has none of this. */
export interface Seen {
  shown?: string;
  match?: Match;
  isOnScreen?(member: JsonValue): boolean;
}

function totalsFor(value: JsonValue, own: Place, content: Content, { isOnScreen }: Seen): Place[] {
  const [row] = rowsAround(value);
  if (!row || !isList(row.parent) || row.origin || row.parent.children.length < 2) return [];
  const way = own.ways[0];
  const amounts = way?.type === 'number' && !way.unit ? [value, undefined] : [undefined];
  const kinds = membersOf(row)
    .filter(isKind)
    .sort((a, b) => Number(isOnScreen?.(b)) - Number(isOnScreen?.(a)));
  const isSome = (kind: JsonValue) => {
    const count = totalOf(row, undefined, kind)?.rows ?? 0;
    return count > 1 && count < (row.parent?.children.length ?? 0);
  };
  const rows = own.rows.filter(({ id }) => id !== content.selectorOf(row));
  return [undefined, ...kinds.filter(isSome).slice(0, 2)]
    .flatMap((kind) => amounts.map((amount) => totalOf(row, amount, kind)))
    .filter((total) => total !== undefined)
    .map((total) => ({ ...placeOfTotal(total, !!way?.format?.endsWith('cents'), content), rows }));
}

/** Throws if no proof can read the value. */
export function placeOfJson(value: JsonValue, content: Content, seen: Seen = {}): Place {
  const { source, core } = content;
  const field = fieldOf(value, content);
  const { shown = field.value, match, isOnScreen = () => false } = seen;
  core.read(source, field.selector);
  const type = value.origin?.isPattern && value.type === 'number' ? 'string' : value.type;
  const place: Place = {
    ...barePlace(source, field, shown, usesOf({ ...field, type }, match, shown, core)),
    companions: pointersOf(value, content),
    rows: rowsOf(value, field.selector, content, isOnScreen),
    leaf: content.leaves.indexOf(value),
  };
  return { ...place, totals: totalsFor(value, place, content, seen) };
}

/** A JSON value as the list of the page's data shows it. */
export interface Listed {
  name: string | number;
  text: string;
  /** Its position in its parent. Names can repeat. */
  number: number;
  /** Its number among its answer's values. A list or an object has children instead. */
  leaf?: number;
  children?: Listed[];
}

export function listOf({ roots, leaves }: Content): Listed[] {
  const numbers = new Map(leaves.map((leaf, number) => [leaf, number]));
  const listed = (value: JsonValue, number: number): Listed => ({
    number,
    name: value.name,
    text: value.text.slice(0, 200),
    ...(isContainer(value)
      ? { children: value.children.map(listed) }
      : { leaf: numbers.get(value) }),
  });
  return roots.flatMap(({ children }) => children).map(listed);
}
