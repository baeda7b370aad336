import { expect, test } from 'vitest';
import { fromByteString, toByteString, undecode } from './bytes.ts';

test('every byte comes back, also of a long body', () => {
  const bytes = Uint8Array.from({ length: 300_000 }, (_, at) => at % 256);
  expect(Buffer.compare(fromByteString(toByteString(bytes)), bytes)).toBe(0);
});

test.each([
  ['Müller', 'ISO-8859-1', 'M\xfcller'],
  ['5 €', 'iso-8859-15', '5 \xa4'],
  ['Иван', 'windows-1251', '\xc8\xe2\xe0\xed'],
  ['残高 5', 'Shift_JIS', '\x8e\x63\x8d\x82 5'],
  ['ü', undefined, '\xc3\xbc'],
  ['ü', 'no-such-charset', '\xc3\xbc'],
  ['5', 'utf-16le', undefined],
])('%s in %s is turned back into its bytes', (text, charset, bytes) => {
  expect(undecode(text, charset)).toBe(bytes);
});

test('a byte-order mark is put back', () => {
  expect(undecode('{}', 'utf-8', 5)).toBe('\xef\xbb\xbf{}');
  expect(undecode('{}', 'utf-8', 2)).toBe('{}');
});
