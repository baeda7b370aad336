import { expect, test } from 'vitest';
import type { Preview } from '../shared/protocol.ts';
import { giveaways, newGiveaways } from './giveaways.ts';

function preview({
  value = 'EUR',
  header = 'Date',
  body = '{"currency":',
  reason = 'OK',
}): Preview {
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
    exposure: [
      {
        request_len: 1,
        response_len: 1,
        body_len: 1,
        reason,
        remarks: [],
        body: [body, 5],
        other_names: [],
      },
    ],
  };
}

const SITE = 'api.north-bank.co.uk';
const RING = [SITE, 'www.other.example'];
const found = (shown: Preview, site = SITE, other = 'www.other.example') =>
  giveaways(shown, site, [site, other]);

test('the site’s name is found in values, header names and opened text', () => {
  expect(found(preview({}))).toEqual([]);
  expect(found(preview({ value: 'North Bank Saver' }))).toEqual(['North Bank Saver']);
  expect(found(preview({ header: 'X-NorthBank-Id' }))).toEqual(['X-NorthBank-Id']);
  expect(found(preview({ body: '{"northbankId":' }))).toEqual(['{"northbankId":']);
});

test('a short name counts only as a word', () => {
  expect(found(preview({ value: 'Savings' }), 'ing.example')).toEqual([]);
  expect(found(preview({ value: 'ING Savings' }), 'ing.example')).toEqual(['ING Savings']);
});

test('only what the review did not show is new', () => {
  const approved = preview({ header: 'x-northbank-id' });
  expect(newGiveaways(approved, preview({ header: 'X-NorthBank-Id' }), SITE, RING)).toEqual([]);
  expect(newGiveaways(approved, preview({ header: 'NorthBank-Edge' }), SITE, RING)).toHaveLength(1);
});

test('a name is found when it is written apart, or in the words after the status', () => {
  expect(found(preview({ value: 'North Bank Saver' }), 'northbank.example')).toHaveLength(1);
  expect(found(preview({ reason: 'NorthBank OK' }))).toEqual(['NorthBank OK']);
});

test('among the tenants of one platform it is the tenant’s name that tells', () => {
  const among = (header: string) =>
    found(preview({ header }), 'alpha.platform.example', 'bravo.platform.example');
  expect([among('X-Alpha-Tenant'), among('X-Platform-Id')]).toEqual([['X-Alpha-Tenant'], []]);
  const tenant = preview({ header: 'X-Alpha-Tenant' });
  expect(found(tenant, 'alpha.platform.example')).toHaveLength(1);
  expect(found(tenant, 'api.platform.example', 'www.platform.example')).toEqual([]);
});

test.each([
  ['bank1.platform.example', 'bank2.platform.example', 'X-Bank1-Id'],
  ['www.northbank.com', 'www.northbank.de', 'help@northbank.com'],
  ['kunden.northbank.de', 'www.northbank.com', 'help@northbank.de'],
  ['api.platform.example', 'www.platform.example', 'https://api.platform.example/'],
])('%s is told from %s by %s', (site, other, value) => {
  expect(found(preview({ value }), site, other)).toEqual([value]);
  expect(found(preview({ value }), other, site)).toEqual([]);
});
