import { expect, test } from 'vitest';
import { times } from './ways.ts';

test.each([
  ['12345678901234567890.10', '0.01', '123456789012345678.901'],
  [' 1.5 ', '1024', '1536'],
  ['-.07', '100', '-7'],
  ['007.', '1', '7'],
  ['2.5E-9', '1', '0.0000000025'],
  ['1e22', '1', '10000000000000000000000'],
  ['', '100', ''],
  ['1,5', '100', '1,5'],
  ['1e999', '1', '1e999'],
])('%j times %s is %j, with no digit lost', (decimal, factor, product) => {
  expect(times(decimal, factor)).toBe(product);
});
