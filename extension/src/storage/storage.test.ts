import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  addProof,
  addProofs,
  deleteProof,
  getProof,
  listProofs,
  type Proof,
  payloadOf,
  readBackup,
  writeBackup,
} from './history.ts';
import { parseSettings } from './settings.ts';
import { patternFor } from './sites.ts';

const fixture = (name: string) =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');

test('a version 1 backup goes through the database unchanged, and an import takes nothing away', async () => {
  const backup = fixture('history-v1.json');
  const [newer, older] = readBackup(backup) as [Proof, Proof];
  expect(await addProofs([older, newer])).toBe(2);
  expect(payloadOf(newer.attestation).site).toBe('bänk.example');

  const bare = { id: newer.id, attestation: newer.attestation, labels: {}, imported: true };
  expect(await addProofs([bare, { ...bare, attestation: older.attestation }])).toBe(0);
  expect(JSON.parse(writeBackup(await listProofs()))).toEqual(JSON.parse(backup));
});

test('a proof that repeats another’s id neither replaces it nor is mistaken for it', async () => {
  const first = { id: 'repeated', attestation: 'a.first.s', labels: {} };
  const second = { ...first, attestation: 'a.second.s' };
  const ids = [await addProof(first), await addProof(second)];
  const found = await Promise.all(ids.map(getProof));
  expect(found.map((proof) => proof?.attestation)).toEqual(['a.first.s', 'a.second.s']);
  expect(await addProofs([first, second])).toBe(0);
  await Promise.all(ids.map(deleteProof));
});

test('a later version of either format is refused, not misread', () => {
  expect(() => readBackup(fixture('history-v1.json').replace('"v": 1', '"v": 2'))).toThrow(
    /update Jurat/,
  );
  expect(() => parseSettings({ v: 2 })).toThrow(/newer Jurat/);
});

test('version 1 settings are read as they were saved', () => {
  const saved = JSON.parse(fixture('settings-v1.json'));
  expect(parseSettings(saved)).toEqual(saved);
  expect(parseSettings(undefined).mode).toBe('mpc');
});

test('access covers one site, and never its neighbours under a public suffix', () => {
  expect(patternFor('prove', 'https://www.bank.co.uk:8443/a')).toBe('*://*.bank.co.uk/*');
  expect(patternFor('prove', 'https://zoe.github.io/')).toBe('*://*.zoe.github.io/*');
  for (const suffix of ['co.uk', 'github.io', 'com']) {
    expect(patternFor('prove', `https://${suffix}/`)).toBe(`*://${suffix}/*`);
  }
  expect(patternFor('prove', 'https://192.0.2.1/')).toBe('*://192.0.2.1/*');
  expect(patternFor('ask', 'https://apply.lender.example/a')).toBe(
    'https://apply.lender.example/*',
  );
});
