import { proxy } from 'comlink';
import { rootsOf, type Terms } from '../capture/draft.ts';
import { createSockets } from '../engine/sockets.ts';
import { tools } from '../worker/client.ts';

/** Gets a site's certificates through the user's relay. The verifier takes no part. */
export async function probeSite(site: string, port: number, terms: Terms) {
  const finished = new AbortController();
  const { network, explain } = createSockets({ relay: terms.relay }, finished.signal);
  try {
    return await (await tools()).probeMember(
      `https://${site}:${port}/`,
      rootsOf(terms),
      proxy(network),
    );
  } catch (error) {
    throw explain(error);
  } finally {
    finished.abort();
  }
}
