import { expect, test } from 'vitest';
import type { Preview } from '../shared/protocol.ts';
import { giveaways, newGiveaways } from './giveaways.ts';

function preview({ value = 'EUR', header = 'Date', body = '{"currency":' }): Preview {
  const request = { method: 'GET', path: ['api'], query: [], headers: [] };
  const fields = [{ selector: '$.currency', type: 'string', value }];
  return {
    exchanges: [
      {
        request,
        response: { status: 200, headers: [[header, null]] },
        fields,
        claims: [],
        commitments: [],
      },
    ],
    exposure: [{ request_len: 1, response_len: 1, body_len: 1, body: [body, 5], other_names: [] }],
  };
}

const SITE = 'api.north-bank.co.uk';

test('the site’s name is found in values, header names and opened text', () => {
  expect(giveaways(preview({}), SITE)).toEqual([]);
  expect(giveaways(preview({ value: 'North Bank Saver' }), SITE)).toEqual(['North Bank Saver']);
  expect(giveaways(preview({ header: 'X-NorthBank-Id' }), SITE)).toEqual(['X-NorthBank-Id']);
  expect(giveaways(preview({ body: '{"northbankId":' }), SITE)).toEqual(['{"northbankId":']);
});

test('a short name counts only as a word', () => {
  expect(giveaways(preview({ value: 'Savings' }), 'ing.example')).toEqual([]);
  expect(giveaways(preview({ value: 'ING Savings' }), 'ing.example')).toEqual(['ING Savings']);
});

test('only what the review did not show is new', () => {
  const approved = preview({ header: 'x-northbank-id' });
  expect(newGiveaways(approved, preview({ header: 'X-NorthBank-Id' }), SITE)).toEqual([]);
  expect(newGiveaways(approved, preview({ header: 'NorthBank-Edge' }), SITE)).toHaveLength(1);
});
