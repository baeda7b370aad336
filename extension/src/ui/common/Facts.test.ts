import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Facts } from './Facts.tsx';

/** What can be read without hovering. */
function textFor(selector: string, exact: boolean): string {
  const exchanges = [{ fields: [{ selector }], claims: [], commitments: [] }];
  return renderToStaticMarkup(createElement(Facts, { exchanges, exact })).replace(/<.*?>/g, '');
}

test('a filter is always spelt out', () => {
  const selector = '$.loans[?@.defaulted==true].currency';
  expect(textFor(selector, false)).toContain(selector);
  expect(textFor('$.currency', false)).not.toContain('$');
});

test.each(['css:.overdrawn #currency', 'text:In default: {} EUR', '$.defaults.last.loan.currency'])(
  'a template’s %s is spelt out',
  (selector) => expect(textFor(selector, true)).toContain(selector),
);
