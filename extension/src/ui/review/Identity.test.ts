import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Identity } from './Identity.tsx';

const drawn = (exchanges: Parameters<typeof Identity>[0]['exchanges']) =>
  renderToStaticMarkup(createElement(Identity, { exchanges }));

test('only a pseudonym brings the warning that the verifier can test guesses', () => {
  const warning = 'the verifier can test guesses';
  expect(drawn([{}, { pseudonyms: [{ selector: '$.id', value: '' }] }])).toContain(warning);
  const tied = drawn([{ ties: [{ name: 'user', selector: '$.id', digest: '' }] }]);
  expect(tied).toContain('proven to be equal');
  expect(tied).not.toContain(warning);
  expect(drawn([{}])).toBe('');
});
