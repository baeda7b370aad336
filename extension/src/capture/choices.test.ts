import { expect, test } from 'vitest';
import type { Key, Place } from '../find/place.ts';
import { partsOfRequest } from './address.ts';
import {
  type Chosen,
  keyOf,
  NOTHING_CHOSEN,
  statementText,
  without,
  withPlaces,
} from './choices.ts';
import { draftOf, spelledOut } from './chosen-draft.ts';
import type { Source } from './source.ts';

const source = { key: 'a', url: 'https://bank.example/accounts/DE123/tx', sentAt: 1 } as Source;
const keyBy = (name: string, value: string): Key => ({
  fields: [{ selector: `$.tx[1].${name}`, value, label: name }],
  filtered: `$.tx[?@.${name}=='${value}']`,
});
const row = { id: '$.tx[1]', keys: [keyBy('day', '2026-12-01'), keyBy('payee', 'Dr Weber')] };

function place(selector: string, value: string, more: Partial<Place> = {}): Place {
  return {
    ...{ source, selector, value, shown: value, label: selector, companions: [], totals: [] },
    actions: ['show', 'claim', 'commit'],
    ways: [{ selector, type: 'string', meaning: value }],
    rows: selector.startsWith(row.id) ? [row] : [],
    ...more,
  };
}
const [amount, day, payee] = [
  place('$.tx[1].amount', '980'),
  place('$.tx[1].day', '2026-12-01'),
  place('$.tx[1].payee', 'Dr Weber'),
];

const picked = (...places: Place[]) => withPlaces(NOTHING_CHOSEN, places);
const sealed = (chosen: Chosen, hidden: Place): Chosen => ({
  ...chosen,
  choices: chosen.choices.map((it) => (it.place === hidden ? { ...it, action: 'commit' } : it)),
});
const draft = (chosen: Chosen) => draftOf(chosen, 'https://bank.example', 1);
const selection = (chosen: Chosen) => draft(chosen).items[0]?.selection;

test('what the user types becomes one JSON value', () => {
  const text = (type: 'number' | 'string', op: string, operand: string) =>
    statementText({ type, op, operand });
  expect(['007', '.5', '-.5', '0', '1e3'].map((typed) => text('number', '<', typed))).toEqual([
    '< 7',
    '< 0.5',
    '< -0.5',
    '< 0',
    '< 1000',
  ]);
  expect(text('string', 'in', 'DE, FR,')).toBe('in ["DE","FR"]');
  expect(text('string', '==', 'a" as x')).toBe(String.raw`== "a\" as x"`);
});

test('the values of a row share its key', () => {
  expect(selection(picked(amount, payee))?.reveal).toEqual([
    "$.tx[?@.day=='2026-12-01'].amount",
    "$.tx[?@.day=='2026-12-01'].payee",
  ]);
});

test('a hidden value names no row, even once its card is gone, and nothing takes its place unasked', () => {
  const hidden = sealed(picked(amount, day), day);
  for (const chosen of [hidden, without(hidden, (it) => it.place === day)]) {
    expect(keyOf(amount, row, chosen)).toBeUndefined();
    expect(JSON.stringify(selection(chosen))).not.toMatch(/2026|Weber/);
  }
  expect(selection(withPlaces(hidden, [payee]))?.commit).toEqual([
    "$.tx[?@.payee=='Dr Weber'].day as text",
  ]);
});

test('a hidden value is no caption', () => {
  const caption = { selector: '$.name', text: 'Dr Weber', valueSelector: '$.balance' };
  const chosen = picked(place('$.balance', '5', { caption, isCaptionSeen: true }), payee);
  expect(selection(chosen)?.reveal).toContain('$.name');
  expect(selection(sealed(chosen, payee))?.reveal).toEqual(['$.balance']);
});

test('a hidden value stays hidden when it is picked again, anywhere, or waits for a choice', () => {
  const hidden = sealed(picked(payee), payee);
  const again = [
    payee,
    place('css:#who', 'To Dr Weber'),
    place('css:#sign', 'Dr Weber', { actions: ['show'] }),
  ];
  for (const chosen of [hidden, without(hidden, () => true)]) {
    const { choices } = withPlaces(chosen, again);
    expect(choices.map(({ action }) => action)).toEqual(['commit', 'commit', undefined]);
  }
});

test('a hidden part of the address is hidden in every request, and reported if a selector spells it', () => {
  const other = { ...source, key: 'b', url: 'https://bank.example/DE123' };
  const address =
    partsOfRequest(source, NOTHING_CHOSEN.address)[1]?.turned() ?? NOTHING_CHOSEN.address;
  const chosen = {
    ...picked(amount, place('$.balances.DE123.available', '5', { source: other })),
    address,
  };
  expect(draft(chosen).items.map((it) => it.selection.hide)).toEqual([
    ['request:path:1'],
    ['request:path:0'],
  ]);
  expect(spelledOut(chosen, draft(chosen))).toEqual(['DE123']);
});

test('a total’s filter that quotes a hidden value is reported', () => {
  const chosen = picked(payee, place("sum($.tx[?@.payee=='Dr Weber'].amount)", '1960'));
  expect(spelledOut(chosen, draft(chosen))).toEqual([]);
  const hidden = sealed(chosen, payee);
  expect(spelledOut(hidden, draft(hidden))).toEqual(['Dr Weber']);
});
