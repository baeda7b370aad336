// The rows in which a JSON value lies, and the keys by which a proof can name them. A position would
// name another payment as soon as a new one arrives.
import { looksLikeSecret } from '../capture/secrets.ts';
import { labelFor } from '../shared/labels.ts';
import type { Content } from './content.ts';
import type { Core } from './core.ts';
import { sentDates } from './dates.ts';
import { follow, isContainer, type JsonValue, lineageOf, pathOf, stepsTo, within } from './json.ts';
import { wordsOf } from './names.ts';
import { type Field, type Key, type Row, uniqueSets } from './place.ts';

const MAX_KEYS = 4;
/** A filter reads all of its list, and this much takes 5 MB of upload. Beyond it the key is shown instead. */
const MAX_FILTERED_BYTES = 280_000;
const PRIVATE = /iban|account_?n|card|ssn|tax|mail|phone|address|birth|passw|token|secret|hash/i;
const CHANGING = /updated|modified|last|expir|seen|position|index|rank|order|sort|cursor/i;

const lists = new WeakMap<JsonValue, boolean>();

/** Whether it is a list of records, whose elements say nothing of each other. */
export function isList(value: JsonValue | undefined): value is JsonValue {
  if (value?.type !== 'array' || value.children.length === 0) return false;
  if (!lists.has(value))
    lists.set(
      value,
      value.children.every((it) => isContainer(it) || it.type === 'null'),
    );
  return lists.get(value) === true;
}

/** The rows around a value, the innermost first. */
export const rowsAround = (value: JsonValue): JsonValue[] =>
  lineageOf(value).filter((it) => isList(it.parent));

/** A row's own values: those of its objects too, but not of its lists. */
export const membersOf = (row: JsonValue): JsonValue[] =>
  [...within(row, (it) => it.type === 'object' && stepsTo(it, row).length < 3)].filter(
    (it) => !isContainer(it),
  );

export function fieldOf(value: JsonValue, content: Content): Field {
  const names = lineageOf(value).flatMap(({ name }) =>
    typeof name === 'string' && name ? [name] : [],
  );
  const path = names.slice(
    0,
    /^(value|amount|count|total|name|state|status)$/.test(names[0] ?? '') &&
      !isList(value.parent?.parent)
      ? 2
      : 1,
  );
  const label = labelFor(`$.${path.reverse().join('.')}`);
  return { selector: content.selectorOf(value), value: value.text, label };
}

/** In a packed document an index says which member a value is, so it is shown with it. */
export function pointersOf(value: JsonValue, content: Content): Field[] {
  const pointer = value.packed?.pointer;
  const field = pointer && fieldOf(pointer, content);
  return field ? [{ ...field, isPointer: true, label: `Where the data has “${value.name}”` }] : [];
}

/** A value as a filter spells it, if a filter can compare it. */
function literalOf(value: JsonValue | undefined): string | undefined {
  if (value?.type === 'number') return /e/i.test(value.text) ? undefined : value.text;
  return value?.type === 'string' ? JSON.stringify(value.text) : undefined;
}

export function filterOf(row: JsonValue, members: JsonValue[]): string {
  return `[?${members.map((it) => `@${pathOf(stepsTo(it, row))}==${literalOf(it)}`).join(' && ')}]`;
}

/** How fit a member is to name its row: the lower the better, and nothing if it is unfit. */
function rankOf(
  member: JsonValue,
  row: JsonValue,
  isOnScreen: boolean,
  core: Core,
): number | undefined {
  const { text, type } = member;
  const steps = stepsTo(member, row);
  const name = steps
    .map((it) => it.name)
    .filter((it) => it !== 'node')
    .join('_');
  if (!literalOf(member) || !text || text.length > 64 || steps.some((it) => it.isInString))
    return undefined;
  if (PRIVATE.test(name) || CHANGING.test(name)) return undefined;
  const isDate = sentDates(text, core).length > 0 && (type === 'string' || isOnScreen);
  const words = wordsOf(name);
  if (/^(id|uuid|uid|guid|pk|key)$/.test(words.at(-1) ?? '')) {
    // A long number may be an account's.
    return words.length === 1 && !/^[A-Z]{0,2}\d{8,}$/.test(text) ? 0 : 4;
  }
  if (isDate) return isOnScreen ? 1 : 3;
  if (
    type === 'number' ||
    core.readings(text).length > 0 ||
    looksLikeSecret(name, text) ||
    /\d{8}|@/.test(text)
  )
    return undefined;
  if (isOnScreen) return 2;
  return /^(name|title|slug|symbol|code|login|reference)$/.test(name) ? 3 : undefined;
}

/** Sets of members that no other row has, the steadiest first. */
function uniqueMembers(
  row: JsonValue,
  isOnScreen: (it: JsonValue) => boolean,
  core: Core,
): JsonValue[][] {
  const others = row.parent?.children.filter((it) => it !== row) ?? [];
  const isUnique = (members: JsonValue[]) => {
    const paths = members.map((member) => [stepsTo(member, row), member.text] as const);
    return !others.some((other) =>
      paths.every(([steps, text]) => follow(other, steps)?.text === text),
    );
  };
  const fit = membersOf(row)
    .slice(0, 200)
    .flatMap((member) => {
      const rank = rankOf(member, row, isOnScreen(member), core);
      return rank === undefined ? [] : [{ member, rank }];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ member }) => member);
  return uniqueSets(fit, isUnique).slice(0, MAX_KEYS);
}

/** About how long a value is as JSON. */
const lengthOf = (value: JsonValue) =>
  [...within(value)].reduce(
    (sum, { name, text }) => sum + String(name).length + text.length + 5,
    0,
  );

/** `selector` names `value`, or a total of it, by position. */
export function rowsOf(
  value: JsonValue,
  selector: string,
  content: Content,
  core: Core,
  isOnScreen: (member: JsonValue) => boolean,
): Row[] {
  // A list that starts with a number or a word is a tuple, and one that holds only a tuple wraps it.
  const rows = rowsAround(value).filter(
    (row) => !row.origin && (row.type === 'object' || (row.parent?.children.length ?? 0) > 1),
  );
  return rows.map((row) => {
    const id = content.selectorOf(row);
    const sets = uniqueMembers(row, isOnScreen, core);
    const filtered = (members: JsonValue[]) =>
      core.canonicalSelector(
        `${content.selectorOf(row.parent ?? row)}${filterOf(row, members)}${row.isInString ? ' $' : ''}`,
      );
    function mayFilter([first]: JsonValue[][]): boolean {
      try {
        if (!first || row.packed || row.isInString) return false;
        if (lengthOf(row.parent ?? row) > MAX_FILTERED_BYTES) return false;
        core.read(
          content.source,
          selector.replace(id, () => filtered(first)),
        );
        return true;
      } catch {
        // The list holds something that a filter cannot compare.
        return false;
      }
    }
    const isFiltered = mayFilter(sets);
    const keyOf = (members: JsonValue[]): Key => ({
      fields: members.flatMap((it) => [fieldOf(it, content), ...pointersOf(it, content)]),
      filtered: isFiltered ? filtered(members) : undefined,
    });
    return { id, keys: sets.map(keyOf) };
  });
}
