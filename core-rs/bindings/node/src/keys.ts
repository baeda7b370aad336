// Fetches and caches the keys of the verifier that the relying party trusts.

import { ensure, JuratError } from './error.js';

/** A key set, the text or bytes of its file, or its URL. */
export type KeySource = { keys: readonly unknown[] } | string | Uint8Array | URL;

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const MAX_REMOTE_SETS = 64;
const MAX_SET_BYTES = 1 << 20;
const TIMEOUT_MS = 5000;
/** How long a fetched set is used, and so how long a revocation can take. */
const KEPT_MS = 600_000;
/** The least time between two fetches of one set, however many tokens name keys that it lacks. */
const INTERVAL_MS = 1000;
const NO_KEYS = '{"keys":[]}';

/** A key set at a URL, with the copy that was fetched last. */
export class RemoteKeySet {
  readonly #url: URL;
  /** How many fetches have begun, and when the last one did. */
  #begun = { count: 0, at: Number.NEGATIVE_INFINITY };
  /** The newest copy, with the count and time at which its fetch began. */
  #copy: { text: string; count: number; at: number } | undefined;
  #pending: Promise<void> | undefined;

  constructor(url: URL) {
    this.#url = url;
  }

  /**
   * Runs a check with the cached keys. If the token's key is not among them, the set is fetched again
   * and the check repeated. That ends with a fetch that began after this call, since an earlier one
   * may predate the verifier's newest key.
   */
  async use<T>(check: (keys: string) => Promise<T>, lacksKey: (result: T) => boolean): Promise<T> {
    const earlier = this.#begun.count;
    for (;;) {
      const copy = this.#copy;
      const isKept = copy !== undefined && performance.now() - copy.at < KEPT_MS;
      const result = await check(isKept ? copy.text : NO_KEYS);
      if (!lacksKey(result) || (isKept && copy.count > earlier)) return result;
      if (copy !== this.#copy) continue;
      this.#pending ??= this.#fetch().finally(() => {
        this.#pending = undefined;
      });
      await this.#pending;
    }
  }

  async #fetch(): Promise<void> {
    const wait = this.#begun.at + INTERVAL_MS - performance.now();
    if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
    const begun = { count: this.#begun.count + 1, at: performance.now() };
    this.#begun = begun;
    try {
      this.#copy = { ...begun, text: await download(this.#url) };
    } catch (error) {
      const { origin, pathname } = this.#url;
      throw new JuratError(
        'jwks_unreachable',
        `No key set could be read from ${origin}${pathname}: ${(error as Error).message}. Check the address, and try again.`,
        'network',
      );
    }
  }
}

async function download(url: URL): Promise<string> {
  // A redirect could lead to plain http.
  const response = await fetch(url, {
    cache: 'no-store',
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status !== 200) {
    await response.body?.cancel();
    throw new Error(`it answered with the status ${response.status}`);
  }
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      length += chunk.length;
      if (length > MAX_SET_BYTES) throw new Error('its answer is over 1 MiB');
      next.enqueue(chunk);
    },
  });
  const text = await new Response(response.body?.pipeThrough(limit)).text();
  // An error page must not replace a good copy.
  if (!isKeySet(text)) throw new Error('its answer is not a key set');
  return text;
}

function isKeySet(text: string): boolean {
  try {
    return Array.isArray(JSON.parse(text).keys);
  } catch {
    return false;
  }
}

const remoteSets = new Map<string, RemoteKeySet>();

/** The set that a URL names, shared by all calls. `undefined` if the source holds the keys itself. */
export function remoteKeySet(source: KeySource): RemoteKeySet | undefined {
  const isUrl = source instanceof URL || (typeof source === 'string' && /^https?:/i.test(source));
  if (!isUrl) return undefined;
  const url = URL.canParse(source) ? new URL(source) : undefined;
  ensure(
    url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.test(url.hostname)),
    'invalid_options',
    'The jwks URL must use https, or anyone on the path could supply the keys.',
  );
  if (remoteSets.size > MAX_REMOTE_SETS) remoteSets.clear();
  const remote = remoteSets.get(url.href) ?? new RemoteKeySet(url);
  remoteSets.set(url.href, remote);
  return remote;
}
