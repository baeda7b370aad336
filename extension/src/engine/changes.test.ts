import { expect, test } from 'vitest';
import type { Exchange, Field } from '../shared/protocol.ts';
import { sameDisclosure } from './changes.ts';

function answer(changes: Partial<Field>, status = 200): Exchange[] {
  const field = {
    selector: 'css:p',
    type: 'string',
    value: '5',
    context: { before: '<p>', after: '</p>' },
    ...changes,
  };
  const request = { method: 'GET', path: [], query: [], headers: [] };
  return [
    { request, response: { status, headers: [] }, fields: [field], claims: [], commitments: [] },
  ];
}

test('H4: a new value, context or status needs approval, and the order of members does not', () => {
  const same = (actual: Exchange[]) => sameDisclosure(answer({}), actual);
  expect(same(answer({ context: { after: '</p>', before: '<p>' } }))).toBe(true);
  expect(same(answer({ value: '6' }))).toBe(false);
  expect(same(answer({ context: { before: '<p data-token="x">', after: '</p>' } }))).toBe(false);
  expect(same(answer({}, 404))).toBe(false);
});
