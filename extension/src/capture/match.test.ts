import { expect, test } from 'vitest';
import { matcher } from './match.ts';

test.each([
  ['$12,345.60', '12345.6'],
  ['12.345,60 €', '12345.6'],
  ['12\u202f345,60 €', '12345.60'],
  ['CHF 12’345.60', '12345.6'],
  ['₹12,34,567', '1234567'],
  ['−€980.00', '-980'],
  ['($980.00)', '-980'],
  ['$12,346', '12345.6'],
  ['$123.45', '12345'],
  ['4.5%', '0.045'],
  ['0.00', '0'],
  ['100,000', '1e5'],
  ['Mar 14, 2019', '2019-03-14'],
  ['14.03.2019', '2019-03-14T09:00:00Z'],
  ['DE89 3704 0044', 'DE8937040044'],
  ['Hello, ZOË MÜLLER', 'Zoë Müller'],
])('%s may show %s', (shown, value) => {
  expect(matcher(shown)(value)).toBeGreaterThanOrEqual(0.5);
});

test.each([
  ['$12,345.60', '12345.7'],
  ['$12,345.60', '345.6'],
  ['12.5', '125'],
  ['Mar 14, 2019', '2019-04-14'],
  ['Zoë Müller', ''],
  ['Open', '0'],
])('%s does not show %s', (shown, value) => {
  expect(matcher(shown)(value)).toBe(0);
});

test('an exact value outranks a rounded one, and the right sign the wrong one', () => {
  const rate = matcher('$980');
  expect(rate('980')).toBeGreaterThan(rate('980.2'));
  expect(rate('980')).toBeGreaterThan(rate('-980'));
});
