import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import * as v from 'valibot';
import { fromByteString } from '../page/bytes.ts';
import { ProblemError } from '../shared/problem.ts';
import type { Payload } from '../shared/protocol.ts';
import { jobs } from './session.ts';

const Proof = v.object({
  /** The attestation's `jti`, unless another proof had taken that. */
  id: v.string(),
  attestation: v.string(),
  /** Opens sealed values, and holds the key that presents them. It is a secret. */
  openings: v.optional(v.string()),
  labels: v.record(v.string(), v.string()),
  /** The origin of the page on which the values were seen. */
  page: v.optional(v.pipe(v.string(), v.url(), v.startsWith('https://'))),
  /** It came from a file, so its signature is only the file's word. */
  imported: v.optional(v.boolean()),
});

const Backup = v.object({
  format: v.literal('jurat-history'),
  v: v.literal(1),
  proofs: v.array(Proof),
});

/** A finished proof. It holds no cookie, token or hidden part of a request. */
export type Proof = v.InferOutput<typeof Proof>;

interface Schema extends DBSchema {
  proofs: { key: string; value: Proof };
}

async function withDatabase<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const database = await openDB<Schema>('jurat', 1, {
    upgrade(created, oldVersion) {
      if (oldVersion < 1) created.createObjectStore('proofs', { keyPath: 'id' });
    },
  }).catch((error) => {
    if (error?.name !== 'VersionError') throw error;
    const message = 'This history was saved by a newer Jurat. Update the extension.';
    throw new ProblemError('history_unreadable', 'user', message);
  });
  return work(database).finally(() => database.close());
}

/** The attestations in a proof: one for each host of a bundle, or else the proof itself. */
export function tokensOf(attestation: string): string[] {
  const [name, ...tokens] = attestation.split('~');
  return name === 'jurat-bundle-1' && tokens.length > 1 ? tokens : [attestation];
}

/** Reads an attestation's content, or a bundle's first, without checking its signature. */
export function payloadOf(attestation: string): Payload {
  const base64 = (tokensOf(attestation)[0]?.split('.')[1] ?? '')
    .replaceAll('-', '+')
    .replaceAll('_', '/');
  return JSON.parse(new TextDecoder().decode(fromByteString(atob(base64))));
}

export const getProof = (id: string) => withDatabase((database) => database.get('proofs', id));

export async function deleteProof(id: string): Promise<void> {
  await withDatabase((database) => database.delete('proofs', id));
  // The badge and the popup must not go on offering it.
  for (const job of await jobs.all()) {
    if (job.status === 'done' && job.proofId === id) await jobs.remove(job.id);
  }
}

/** Newest first. */
export async function listProofs(): Promise<Proof[]> {
  const proofs = await withDatabase((database) => database.getAll('proofs'));
  return proofs
    .map((proof) => ({ proof, time: payloadOf(proof.attestation).observed_at }))
    .sort((a, b) => b.time - a.time)
    .map(({ proof }) => proof);
}

/** `known` itself, unless the copy has something that it lacks. */
function completed(known: Proof, copy: Proof): Proof {
  const labels = { ...(known.imported && copy.labels), ...known.labels };
  const { openings = copy.openings, page = copy.page } = known;
  const hasNewLabels = Object.keys(labels).length > Object.keys(known.labels).length;
  const isSame = !hasNewLabels && openings === known.openings && page === known.page;
  return isSame ? known : { ...known, labels, openings, page };
}

/** Stores all of the proofs or none. A proof that is already there keeps what it has, and gains what it lacks. */
function keep(proofs: Proof[]): Promise<{ ids: string[]; added: number }> {
  return withDatabase(async (database) => {
    const { store, done } = database.transaction('proofs', 'readwrite');
    const stored = new Map((await store.getAll()).map((proof) => [proof.attestation, proof]));
    const ids = [];
    let added = 0;
    for (const proof of proofs) {
      const known = stored.get(proof.attestation);
      // A verifier chooses the `jti`, and could repeat that of another proof.
      const id = known?.id ?? ((await store.count(proof.id)) ? crypto.randomUUID() : proof.id);
      const kept = known ? completed(known, proof) : { ...proof, id };
      if (kept !== known) added += 1;
      await store.put(kept);
      stored.set(kept.attestation, kept);
      ids.push(id);
    }
    await done;
    return { ids, added };
  });
}

/** Returns how many were new, or brought something new. */
export const addProofs = async (proofs: Proof[]) => (await keep(proofs)).added;

/** Returns the id under which this very proof is found. */
export const addProof = async (proof: Proof) => (await keep([proof])).ids[0] as string;

export function writeBackup(proofs: Proof[]): string {
  return JSON.stringify({ format: 'jurat-history', v: 1, proofs }, null, 2);
}

/** Reads a backup, or a single proof. The attestations in it have yet to be checked. */
export function readBackup(file: string): Omit<Proof, 'id'>[] {
  const text = file.trim();
  const isToken = (token: string) => /^[\w-]+\.[\w-]+\.[\w-]+$/.test(token);
  if (tokensOf(text).every(isToken)) return [{ attestation: text, labels: {} }];
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), Backup), text);
  if (result.success) return result.output.proofs;
  throw new ProblemError(
    'backup_unreadable',
    'user',
    'This file is not a proof or a backup that this version of Jurat can read. Choose a file that Jurat saved, or update Jurat.',
  );
}
