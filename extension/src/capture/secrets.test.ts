import { expect, test } from 'vitest';
import { looksLikeSecret } from './secrets.ts';

test.each([
  ['$.id', 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln'],
  ['$.access_token', 'abcdefgh'],
  ['', '9f86d081884c7d659a2feaa0c55ad015'],
  ['', 'q7Zk2Lw9Xb4Tn8Vc1Ry6Hd3M'],
  ['', '{"variables":{"password":"hunter22"}}'],
])('%s %s looks like a secret', (name, value) => {
  expect(looksLikeSecret(name, value)).toBe(true);
});

test.each([
  ['$.iban', 'DE89370400440532013000'],
  ['$.author', 'Zoë Müller-Lüdenscheidt'],
  ['', 'query GetCustomerAccountBalanceSummary { id }'],
  ['', 'application/x-www-form-urlencoded'],
])('%s %s does not', (name, value) => {
  expect(looksLikeSecret(name, value)).toBe(false);
});
