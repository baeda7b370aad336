import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import type { PageStructure, Preview } from '../../shared/protocol.ts';
import { PageLayout } from './PageLayout.tsx';

function markupFor(selector: string, page: PageStructure | null): string {
  const exchanges = [{ fields: [], claims: [{ selector }], commitments: [] }];
  const preview = { exchanges, exposure: [{ page }] } as unknown as Preview;
  return renderToStaticMarkup(createElement(PageLayout, preview));
}

test('tags stay text, under a fold, and each test has its count', () => {
  const tests: PageStructure['tests'] = [
    ['#loans', 1],
    ['li.late', 2],
  ];
  const markup = markupFor('css:#loans li.late', { scanned: 9, tags: ['<ul><li>'], tests });
  expect(markup).toMatch(/<details>.*&lt;ul&gt;&lt;li&gt;.*<\/details>/);
  expect(markup).toMatch(/#loans<\/code> fits 1 tag<.*li.late<\/code> fits 2 tags/);
  expect(markup).not.toContain('exact count');
});

test('a fact about a count is said to give the count away', () => {
  const markup = markupFor('count(css:li)', { scanned: 9, tags: ['<li>'], tests: [] });
  expect(markup).toContain('learns the exact count');
});

test('a search for a text has no tags, and JSON has no layout', () => {
  expect(markupFor('text:a{}b', { scanned: 9, tags: [], tests: [] })).not.toContain('tags');
  expect(markupFor('$.a', null)).toBe('');
});
