import { expect, test } from 'vitest';
import { leaves, originOf, parseJson, parseJsonLines } from './json.ts';

function values(text: string, guard = '') {
  const root = parseJson(text, guard);
  return root && Object.fromEntries([...leaves(root)].map((it) => [originOf(it).ending, it.text]));
}

test('odd keys get selectors, after a guard prefix, and numbers keep their digits', () => {
  const document = String.raw`{"a.b": [null, ""], "it's \"x\"\\": 9007199254740993, "__proto__": {"n": 1.50}, "e": {}}`;
  expect(values(`)]}',\n${document}`, ")]}',")).toEqual({
    '$["a.b"][0]': 'null',
    '$["a.b"][1]': '',
    '$["it\'s \\"x\\"\\\\"]': '9007199254740993',
    '$["__proto__"]["n"]': '1.50',
  });
});

test.each(['<html>', '{"a":', '{"a":1,}', 'go({"a":1', 'go({a:1})', '['.repeat(200_000)])(
  '%# is not JSON',
  (text) => {
    expect(parseJson(text, '')).toBeUndefined();
  },
);

test('a second path leads into a string that holds JSON', () => {
  const document = JSON.stringify({ payload: '{"n":5}', empty: '[]', note: '[draft]' });
  expect(values(document)).toEqual({
    '$["payload"] $["n"]': '5',
    '$["empty"]': '[]',
    '$["note"]': '[draft]',
  });
});

test.each(['/*{"a":1}*/', '/**/ cb_1({"a":1});'])('%s is unwrapped', (text) => {
  expect(values(text, '/*')).toEqual({ '$["a"]': '1' });
});

test('lines of JSON are a list, without the blank ones', () => {
  const found = [...leaves(parseJsonLines('{"a":1}\r\n\n{"b":2}\n'))];
  expect(found.map((it) => originOf(it).ending)).toEqual(['$[0]["a"]', '$[1]["b"]']);
});
