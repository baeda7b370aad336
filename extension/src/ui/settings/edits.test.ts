import { expect, test } from 'vitest';
import { parseSettings, type Settings } from '../../storage/settings.ts';
import { edited, NO_EDITS, withEdits } from './edits.ts';

const FIRST = parseSettings({ verifier: 'https://first.example', token: 'first key' });
const SECOND = parseSettings({ verifier: 'https://second.example', token: 'second key' });
const typed = (...patches: Partial<Settings>[]) =>
  patches.reduce((edits, patch) => edited(edits, patch, FIRST), NO_EDITS);

test('a tab saves only what was changed in it', () => {
  expect(withEdits(SECOND, typed({ mode: 'proxy' }))).toEqual({ ...SECOND, mode: 'proxy' });
  const touched = typed({ verifier: `${FIRST.verifier}x` }, { verifier: FIRST.verifier });
  expect(withEdits(SECOND, touched)).toEqual(SECOND);
});

test('the key stays while the address names the same verifier', () => {
  for (const verifier of [FIRST.verifier, 'first.example', ' https://FIRST.example/']) {
    expect(withEdits(FIRST, typed({ verifier: '' }, { verifier })).token).toBe('first key');
  }
});

test('a key goes to another verifier only if the user typed both', () => {
  const { verifier } = SECOND;
  expect(withEdits(FIRST, typed({ verifier })).token).toBe('');
  expect(withEdits(FIRST, typed({ token: 'new' }, { verifier })).token).toBe('new');
  expect(withEdits(FIRST, typed({ verifier }, { token: 'first key' })).token).toBe('first key');
  expect(withEdits(SECOND, typed({ token: 'new' }))).toEqual(SECOND);
});
