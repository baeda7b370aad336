// What the user wants done with each value, and how that is said to the prover.
import { labelFor } from '../shared/labels.ts';
import type { Item } from './draft.ts';
import type { Place } from './find.ts';
import { NUMBER } from './match.ts';

export type ValueType = 'number' | 'date' | 'string';

export interface Statement {
  type: ValueType;
  op: string;
  operand: string;
}

export interface Choice {
  place: Place;
  /** Other places that hold the same value, this one included. */
  places: Place[];
  label: string;
  action: 'show' | 'claim' | 'commit';
  statement: Statement;
  /** The decimal mark of a number written as text. Empty lets the prover work it out. */
  point: '' | '.' | ',';
}

export const idOf = ({ source, selector }: Place) => `${source.key} ${selector}`;

export function typeOf({ value, isNumber }: Pick<Place, 'value' | 'isNumber'>): ValueType {
  if (isNumber) return 'number';
  if (/^\d{4}-\d\d-\d\d(T|$)/.test(value)) return 'date';
  const isAmount = value.match(NUMBER)?.length === 1 && value.replace(NUMBER, '').length <= 6;
  // Account and phone numbers have digits but no size.
  return isAmount && !/^0\d|\d{13}|^\+\d{7}|\p{L}\d{7}/u.test(value) ? 'number' : 'string';
}

export function blankStatement(type: ValueType): Statement {
  return { type, op: { number: '>=', date: '<=', string: '==' }[type], operand: '' };
}

export function choiceOf(place: Place, places = [place], caption = ''): Choice {
  const label = caption || labelFor(place.selector);
  return {
    place,
    places,
    label,
    action: 'show',
    statement: blankStatement(typeOf(place)),
    point: '',
  };
}

/** Whether "1.234" could be read two ways. */
export const isAmbiguous = (place: Place) =>
  !place.isNumber &&
  typeOf(place) === 'number' &&
  /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/.test(place.value);

/** The part of a claim after its selector. */
export function statementText({ type, op, operand }: Statement): string {
  if (type === 'number')
    return `${op} ${operand.trim().replace(/^(-?)0*(?=\d)|^(-?)(?=\.)/, (_, a, b) => a ?? `${b}0`)}`;
  const list = operand.split(',').map((item) => item.trim());
  return `${op} ${JSON.stringify(op === 'in' ? list.filter(Boolean) : operand)}`;
}

function formatOf({ place, point }: Choice): string | undefined {
  if (!point || !isAmbiguous(place)) return undefined;
  return place.value.replace(NUMBER, point === '.' ? '1,234.56' : '1.234,56').replace('-', '');
}

/** One item for each request that the choices come from. Any with a body goes last. */
export function itemsOf(choices: Choice[], tabId: number): Item[] {
  const items = new Map<string, Item>();
  for (const choice of choices) {
    const { source, selector } = choice.place;
    // A body says what was asked, so the answer means little without it.
    const reveal = source.body ? ['request:body'] : [];
    const selection = { reveal, claims: [], commit: [], hide: [] };
    const item: Item = items.get(source.key) ?? { source, tabId, selection };
    items.set(source.key, item);

    const format = formatOf(choice);
    if (choice.action === 'show') item.selection.reveal.push(selector);
    else if (choice.action === 'claim') {
      const suffix = format ? ` as ${format}` : '';
      item.selection.claims.push(`${selector} ${statementText(choice.statement)}${suffix}`);
    } else {
      const type = choice.statement.type;
      item.selection.commit.push(`${selector} as ${format ?? (type === 'string' ? 'text' : type)}`);
    }
  }
  return [...items.values()].sort((a, b) => Number(!!a.source.body) - Number(!!b.source.body));
}
