// A proof of several hosts.

import { expect, test } from 'vitest';
import { verifyAttestation } from '../src/index.js';
import { fixture, NOW, resign, verifierKey } from './sample.js';

const bundle = fixture('bundle.txt');
const options = {
  jwks: fixture('jwks.json'),
  template: fixture('template-bundle.json'),
  audience: 'https://lender.example',
  nonce: 'n-1',
  now: new Date(NOW * 1000),
};

test('one call checks a bundle, and gives the requests of all its hosts', async () => {
  const { requests, pseudonyms, parts } = await verifyAttestation(bundle, options);
  expect(parts?.map(({ site }) => site)).toEqual(['id.bank.example', 'api.bank.example']);
  expect(pseudonyms?.['$.id']).toMatch(/^[\w-]{43}$/);
  expect(requests[1]?.fields['$.balance']?.value).toBe(1000);
});

test("a part alone is refused, and so is another person's", async () => {
  const [name, first = '', second = ''] = bundle.split('~');
  await expect(verifyAttestation(first, options)).rejects.toMatchObject({ code: 'lone_tie' });
  const other = await resign(second, verifierKey, { '/exchanges/0/ties/0/digest': 'A'.repeat(43) });
  await expect(verifyAttestation([name, first, other].join('~'), options)).rejects.toMatchObject({
    code: 'false_tie',
  });
});
