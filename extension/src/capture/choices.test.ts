import { expect, test } from 'vitest';
import { type Choice, choiceOf, itemsOf, statementText, typeOf } from './choices.ts';
import type { Source } from './source.ts';

test.each([
  ['€12,345.60', 'number'],
  ['10.000,00 EUR', 'number'],
  ['1994-05-17', 'date'],
  ['DE89370400440532013000', 'string'],
  ['01234', 'string'],
  ['12 Linden Street', 'string'],
])('%s is compared as a %s', (value, type) => {
  expect(typeOf({ value, isNumber: false })).toBe(type);
});

test('what the user types becomes one JSON value', () => {
  const text = (type: 'number' | 'string', op: string, operand: string) =>
    statementText({ type, op, operand });
  expect(['007', '.5', '-.5', '0', '0.25'].map((typed) => text('number', '<', typed))).toEqual([
    '< 7',
    '< 0.5',
    '< -0.5',
    '< 0',
    '< 0.25',
  ]);
  expect(text('string', 'in', 'DE, FR,')).toBe('in ["DE","FR"]');
  expect(text('string', '==', 'a" as x')).toBe(String.raw`== "a\" as x"`);
});

test('a number that reads two ways is claimed in the format that the user names', () => {
  const place = {
    source: { key: 'a' } as Source,
    selector: 'css:#a',
    value: '10.000 €',
    isNumber: false,
  };
  const statement = { type: 'number', op: '>=', operand: '5' } as const;
  const choice: Choice = { ...choiceOf(place), action: 'claim', statement, point: ',' };
  expect(itemsOf([choice], 1)[0]?.selection.claims).toEqual(['css:#a >= 5 as 1.234,56 €']);
});
