import { proxy } from 'comlink';
import { rootsOf, type Terms } from '../capture/draft.ts';
import { withSockets } from '../engine/sockets.ts';
import { tools } from '../worker/client.ts';

/** Gets a site's certificates through the user's relay. The verifier takes no part. */
export const probeSite = (site: string, port: number, terms: Terms) =>
  withSockets({ relay: terms.relay }, async (network) =>
    (await tools()).probeMember(`https://${site}:${port}/`, rootsOf(terms), proxy(network)),
  );
