import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { IDBFactory } from 'fake-indexeddb';
import { openDB } from 'idb';
import { beforeEach, expect, test, vi } from 'vitest';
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
import { mayAsk, patternFor } from './sites.ts';

const fixture = (name: string) =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');

vi.mock('wxt/browser', () => ({
  browser: {
    storage: {
      local: { get: async () => JSON.parse(fixture('askers-v1.json')) },
      session: { get: async () => ({}) },
    },
    permissions: { contains: async () => true },
  },
}));

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()));

/** Writes a database as a release left it, with none of today's code. */
async function restore({ name, version, store, keyPath, records }: ReturnType<JSON['parse']>) {
  const database = await openDB(name, version, {
    upgrade: (created) => created.createObjectStore(store, { keyPath }),
  });
  for (const record of records) await database.put(store, record);
  database.close();
}

test('a version 1 database is opened with all its proofs', async () => {
  const saved = JSON.parse(fixture('database-v1.json'));
  await restore(saved);
  expect(await listProofs()).toEqual(saved.records);
});

test('a database of a later version is refused, not misread', async () => {
  await restore({ ...JSON.parse(fixture('database-v1.json')), version: 2 });
  await expect(listProofs()).rejects.toThrow(/newer Jurat/);
});

test('a version 1 list of the sites that may ask is read', async () => {
  expect(await mayAsk('https://lender.example/apply')).toBe(true);
  expect(await mayAsk('https://bank.example/')).toBe(false);
});

test('a version 1 backup goes through the database unchanged, and an import takes nothing away', async () => {
  const backup = fixture('history-v1.json');
  const [newer, older] = readBackup(backup) as [Proof, Proof];
  expect(await addProofs([older, newer])).toBe(2);
  expect(payloadOf(newer.attestation).site).toBe('bänk.example');

  const bare = { id: newer.id, attestation: newer.attestation, labels: {}, imported: true };
  expect(await addProofs([bare, { ...bare, attestation: older.attestation }])).toBe(0);
  expect(JSON.parse(writeBackup(await listProofs()))).toEqual(JSON.parse(backup));
});

test('a backup completes a proof that was imported bare', async () => {
  const [whole] = readBackup(fixture('history-v1.json')) as [Proof];
  await addProof({ id: whole.id, attestation: whole.attestation, labels: {}, imported: true });
  expect([await addProofs([whole]), await addProofs([whole])]).toEqual([1, 0]);
  const { labels, openings, page } = whole;
  expect(await listProofs()).toEqual([expect.objectContaining({ labels, openings, page })]);
});

test('a backup cannot label a proof that was made here', async () => {
  const own = { id: 'own', attestation: 'a.own.s', labels: {} };
  await addProof(own);
  expect(await addProofs([{ ...own, labels: { '$.debt': 'Savings' }, imported: true }])).toBe(0);
  expect((await getProof('own'))?.labels).toEqual({});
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
