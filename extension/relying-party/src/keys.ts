// Where the reader's trusted keys come from.

import { createRemoteJWKSet, errors } from 'jose';
import { JuratError, readText } from './shared.js';

/** A key set, the text or bytes of its file, or its URL. */
export type KeySource = { keys: readonly unknown[] } | string | Uint8Array | URL;

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const MAX_REMOTE_SETS = 64;

const remoteSets = new Map<string, ReturnType<typeof createRemoteJWKSet>>();

export async function loadKeySet(source: KeySource, kid: string): Promise<unknown> {
  if (source instanceof URL || (typeof source === 'string' && /^https?:/i.test(source))) {
    return fetchKeySet(String(source), kid);
  }
  if (typeof source !== 'string' && !(source instanceof Uint8Array)) return source;
  try {
    return JSON.parse(readText(source));
  } catch {
    return undefined;
  }
}

/** A set is kept for ten minutes, and fetched again at most every 30 seconds for a key that it lacks. */
async function fetchKeySet(address: string, kid: string): Promise<unknown> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (
    !url ||
    !(url.protocol === 'https:' || (url.protocol === 'http:' && LOOPBACK.test(url.hostname)))
  ) {
    throw new JuratError(
      'invalid_options',
      'The jwks URL must use https, or anyone on the path could supply the keys.',
    );
  }
  if (remoteSets.size > MAX_REMOTE_SETS) remoteSets.clear();
  const remote = remoteSets.get(url.href) ?? createRemoteJWKSet(url);
  remoteSets.set(url.href, remote);
  try {
    await remote({ alg: 'ES256', kid });
  } catch (error) {
    if (!(error instanceof errors.JWKSNoMatchingKey)) {
      throw new JuratError(
        'jwks_unreachable',
        `No key set could be read from ${url.origin}${url.pathname}. Check the address, and try again.`,
        'network',
      );
    }
  }
  return remote.jwks();
}
