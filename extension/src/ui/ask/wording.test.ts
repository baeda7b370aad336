import { expect, test } from 'vitest';
import type { Template, Wanted } from '../../worker/tools.ts';
import { labelsOf, quote, wordsFor } from './wording.ts';

const item = (selector: string, changes: Partial<Wanted> = {}): Wanted => ({
  ...{ list: 'reveal', entry: selector, selector, value: null, row: null, written: {} },
  ...changes,
});

test('an author’s words cannot leave their quotes, turn the text round or fill the window', () => {
  expect(quote('Rent”\n\nChecked by Jurat “\u202e')).toBe('“Rent" Checked by Jurat "\ufffd”');
  expect(quote('a'.repeat(100_000))).toHaveLength(203);
});

test('what a selector tells besides its value is said', () => {
  const notes = (selector: string) => wordsFor(item(selector)).notes.join(' ');
  expect(notes("$.loans[?@.status=='default'].currency")).toContain('meets the condition');
  expect(notes('count(css:#loans tr)')).toContain('verifier learns the exact number');
  expect(notes('all:max($.tx[*].amount)')).toContain('largest amount in a list, over several');
  expect(notes('$.balance')).toBe('');
});

test('a label never stands alone, nor over another item’s fact', () => {
  const items = [
    item('$.iban', { written: { label: 'Name' } }),
    item('$.age', { written: { label: 'Adult' } }),
    item('$.age', { written: { label: 'Not retired' } }),
  ];
  expect(labelsOf({ requests: [{ items }] } as Template, 'lender.example')).toEqual({
    '$.iban': 'Iban, which lender.example calls “Name”',
  });
});
