import { expect, test } from 'vitest';
import { leaves, parseJson } from './json.ts';

function values(text: string) {
  const root = parseJson(text);
  return (
    root && Object.fromEntries([...leaves(root)].map(({ selector, text }) => [selector, text]))
  );
}

test('odd keys get selectors, after a guard prefix, and numbers keep their digits', () => {
  const document = String.raw`{"a.b": [null, ""], "it's \"x\"\\": 9007199254740993, "__proto__": {"n": 1.50}, "e": {}}`;
  expect(values(`)]}',\n${document}`)).toEqual({
    "$['a.b'][0]": 'null',
    "$['a.b'][1]": '',
    "$['it\\'s \"x\"\\\\']": '9007199254740993',
    '$.__proto__.n': '1.50',
  });
});

test.each(['<html>', '{"a":', '{"a":1,}', '['.repeat(200_000)])('%# is not JSON', (text) => {
  expect(parseJson(text)).toBeUndefined();
});
