import { expect, test } from 'vitest';
import { receiverOf } from './ask.ts';

const OWN = 'https://verifier.example';
const LENDER = 'https://lender.example';
const OTHER = 'https://other.example';
const from = (verifier: string) => ({ verifier, audience: LENDER, template: '', nonce: 'n' });

test('only the audience itself and the user’s own verifier are believed about the audience', () => {
  expect(receiverOf(from(OTHER), LENDER, OWN)).toBeUndefined();
  expect(receiverOf(from(OWN), OWN, OWN)).toBeUndefined();
  expect(receiverOf(from(OTHER), OTHER, OWN)).toBe(OTHER);
});
