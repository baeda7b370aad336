// Totals and counts of a JSON list: those that a page worked out itself, and those offered for a value.
import type { Content } from './content.ts';
import type { Core } from './core.ts';
import { follow, type JsonValue, pathOf, stepsTo } from './json.ts';
import { fieldOf, filterOf, membersOf } from './json-rows.ts';
import type { Place, Row, Way } from './place.ts';
import { shifted } from './ways.ts';

/** As a proof reads an amount of a total. */
const AMOUNT = /^-?\d{1,18}(\.\d{1,12})?$/;
const SCALE = 12;

export interface Total {
  /** One of the rows that count. */
  row: JsonValue;
  /** Its amount. A count has none. */
  amount?: JsonValue;
  /** One of its members, which the other rows that count share. Without it, all count. */
  kind?: JsonValue;
  value: string;
  /** How many rows add to it. */
  rows: number;
}

/** The total, unless a row lacks what it needs: a proof skips none. */
export function totalOf(row: JsonValue, amount?: JsonValue, kind?: JsonValue): Total | undefined {
  let rows = row.parent?.children ?? [];
  if (row.packed || row.isInString || row.origin) return undefined;
  if (kind) {
    const steps = stepsTo(kind, row);
    if (rows.some((it) => follow(it, steps)?.type !== kind.type)) return undefined;
    rows = rows.filter((it) => follow(it, steps)?.text === kind.text);
  }
  if (!amount) return { row, kind, value: String(rows.length), rows: rows.length };
  const steps = stepsTo(amount, row);
  const amounts = rows.map((it) => follow(it, steps));
  if (!amounts.every((it) => it?.type === amount.type && AMOUNT.test(it.text))) return undefined;
  const units = amounts.map((it) => BigInt(shifted(it?.text ?? '', SCALE))).filter(Boolean);
  const value = shifted(String(units.reduce((sum, it) => sum + it, 0n)), -SCALE);
  return { row, amount, kind, value, rows: units.length };
}

/** Whether a member can sort rows into kinds, as a status or a payee does. */
export const isKind = ({ type, text }: JsonValue): boolean =>
  type === 'string' && /^\D{2,48}$/.test(text);

/** The sums of each of a list's amounts: of all rows, and of those of each kind. */
export function sumsOf({ children: rows }: JsonValue): Total[] {
  const [first] = rows;
  const members =
    first && rows.length > 1 && rows.length <= 5000 ? membersOf(first).slice(0, 40) : [];
  if (!first) return [];
  const kinds = members.filter(isKind).flatMap((member) => {
    const steps = stepsTo(member, first);
    const examples = new Map(
      rows.map((row) => [follow(row, steps)?.text, { row, kind: follow(row, steps) }]),
    );
    return examples.size > 1 && examples.size <= 8 ? [...examples.values()] : [];
  });
  const sums = members
    .filter(({ text, name }) => AMOUNT.test(text) && !/id$/i.test(String(name)))
    .flatMap((member) =>
      [{ row: first, kind: undefined }, ...kinds].map(({ row, kind }) => {
        const amount = follow(row, stepsTo(member, first));
        return amount && totalOf(row, amount, kind);
      }),
    );
  return sums.filter((it): it is Total => it !== undefined && it.rows > 1);
}

export function selectorOfTotal(
  { row, amount, kind }: Total,
  content: Content,
  core: Core,
): string {
  const elements = content.selectorOf(row.parent ?? row) + (kind ? filterOf(row, [kind]) : '[*]');
  return core.canonicalSelector(
    amount ? `sum(${elements}${pathOf(stepsTo(amount, row))})` : `count(${elements})`,
  );
}

/** `rows` are those around the list. */
export function placeOfTotal(
  total: Total,
  isInCents: boolean,
  rows: Row[],
  content: Content,
  core: Core,
): Place {
  const { row, amount, kind, value } = total;
  const selector = selectorOfTotal(total, content, core);
  const nameOf = (it: JsonValue) => fieldOf(it, content).label.toLowerCase();
  const what = amount
    ? `Total ${nameOf(amount)}`
    : `Number of ${row.parent?.name ? nameOf(row.parent) : 'rows'}`;
  const [isText, inCents] = [amount?.type === 'string', isInCents && amount !== undefined];
  const format = isText ? `1234.56${inCents ? ' in cents' : ''}` : inCents ? 'cents' : undefined;
  const way: Way = { selector, type: 'number', format, meaning: shifted(value, inCents ? -2 : 0) };
  return {
    ...{ source: content.source, selector, value, shown: way.meaning, rows, ways: [way] },
    label: kind ? `${what} where ${nameOf(kind)} is ${kind.text}` : what,
    // Only a claim can say that the amounts are written as text.
    actions: isText ? ['claim'] : ['show', 'claim'],
    remark: `It covers the list in this one answer, and shows none of its rows.${inCents ? ' The site sends the amounts in cents.' : ''}`,
    companions: [],
    totals: [],
  };
}
