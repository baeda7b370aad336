// The Rust crate's frozen files and shared vectors.

import { readFileSync } from 'node:fs';
import { decodeJwt, decodeProtectedHeader, type JWK } from 'jose';

export type Edits = Record<string, unknown>;

export const NOW = 1_798_171_260;

export const read = (path: string) =>
  readFileSync(new URL(`../../../../${path}`, import.meta.url), 'utf8');
export const fixture = (name: string) => read(`core-rs/attestation/tests/fixtures/${name}`);
export const vectors = (name: string) =>
  JSON.parse(read(`core-rs/attestation/tests/vectors/${name}.json`));

export const verifierKey: JWK = JSON.parse(fixture('key.json'));
export const holderKey: JWK = JSON.parse(fixture('openings.json')).key;

/** Sets each JSON pointer to its value. `/-` appends, and `"$remove"` deletes. */
export function edit<T>(original: T, edits: Edits = {}): T {
  const json = structuredClone(original);
  for (const [pointer, value] of Object.entries(edits)) {
    const steps = pointer.split('/').slice(1);
    const last = steps.pop() ?? '';
    const parent = steps.reduce((node, step) => node[step] as Edits, json as Edits);
    if (Array.isArray(parent) && last === '-') parent.push(value);
    else if (value !== '$remove') parent[last] = value;
    else if (Array.isArray(parent)) parent.splice(Number(last), 1);
    else delete parent[last];
  }
  return json;
}

/** Writes edited JSON, with the text after each `"$raw:` in place of that string. */
export function write(original: unknown, edits?: Edits): string {
  return JSON.stringify(edit(original, edits)).replace(/"\$raw:(?:[^"\\]|\\.)*"/g, (marker) =>
    JSON.parse(marker).slice('$raw:'.length),
  );
}

/** Edits a token and signs it again. A token with no edits stays as it was frozen. */
export async function resign(
  token: string,
  key: JWK,
  payload?: Edits,
  header?: Edits,
): Promise<string> {
  if (!payload && !header) return token.trim();
  const parts = [write(decodeProtectedHeader(token), header), write(decodeJwt(token), payload)];
  const signed = parts.map((part) => Buffer.from(part).toString('base64url')).join('.');
  // jose refuses to write the headers that some cases need.
  const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const imported = await crypto.subtle.importKey('jwk', key, algorithm, false, ['sign']);
  const signature = await crypto.subtle.sign(algorithm, imported, Buffer.from(signed));
  return `${signed}.${Buffer.from(signature).toString('base64url')}`;
}
